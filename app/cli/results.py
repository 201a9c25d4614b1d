"""A finished tournament's results."""

from typing import Annotated, Literal

from rich.console import Group
from typer import Argument, Option

from app.cli import group, options, terminal, views
from app.cli.session import Session, command
from app.client import TournamentHandle
from app.client.tournaments import Export

commands = group()

EXPORTS: dict[str, Export] = {
    "standings": "standings.csv",
    "matches": "matches.csv",
    "histories": "histories.jsonl",
    "manifest": "manifest",
}


def show_standings(session: Session, tournament: TournamentHandle, limit: int = 0) -> None:
    rows, summary = session.first(tournament.standings(), limit), tournament.read()
    session.show(
        {"tournament": summary, "standings": rows},
        lambda _: Group(views.heading(summary), views.standings(rows)),
    )


@command(commands)
def standings(
    session: Session, tournament: options.TournamentId = options.LAST, limit: options.Limit = 0
) -> None:
    show_standings(session, options.tournament(session.client, tournament), limit)


@command(commands)
def regret(
    session: Session,
    tournament: options.TournamentId = options.LAST,
    learner: Annotated[str | None, Option(help="Only this learner's.")] = None,
    opponent: Annotated[str | None, Option(help="Only against this opponent.")] = None,
    experts: Annotated[bool, Option("--experts", help="Show a row for each expert.")] = False,
    limit: options.Limit = 200,
) -> None:
    """All figures are per turn."""
    played = options.tournament(session.client, tournament)
    found = session.first(played.regret(learner, opponent), limit)
    seat = ("seat",) if any(item["seat"] == "column" for item in found) else ()
    if experts:
        rows = [{**item, **e, "expert": e["name"]} for item in found for e in item["experts"]]
        fields = ("expert", "share", "score_followed", "score_alone")
    else:
        rows = [{**item} for item in found]
        fields = ("score", "external_regret", "policy_regret", "regret_bound")
    session.show(found, lambda _: terminal.records(rows, "learner", "opponent", *seat, *fields))


@command(commands)
def export(
    session: Session,
    what: Annotated[Literal["standings", "matches", "histories", "manifest"], Argument()],
    tournament: options.TournamentId = options.LAST,
    output: options.Output = None,
) -> None:
    """Standings and matches are CSV, and histories JSON Lines.
    `arena run` plays a manifest again exactly."""
    played = options.tournament(session.client, tournament)
    if session.as_json and not output and what in ("standings", "matches"):
        for row in played.standings() if what == "standings" else played.matches():
            session.done(row, "")
    else:
        session.write(played.export(EXPORTS[what]), output)
