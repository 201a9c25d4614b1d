"""A finished tournament's results."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from rich.console import Group, RenderableType
from typer import Argument, Option

from app.cli import group, options, terminal, views
from app.cli.session import Session, command
from app.client import TournamentHandle
from app.client.tournaments import Export
from app.digits import margin_of, written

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


def _who(items: Sequence[Mapping[str, Any]]) -> list[str]:
    seats = any(item["seat"] == "column" for item in items)
    return ["learner", "opponent", "seat"] if seats else ["learner", "opponent"]


def _experts_view(items: Sequence[Mapping[str, Any]]) -> RenderableType:
    rows = [{**item, **e, "expert": e["name"]} for item in items for e in item["experts"]]
    return terminal.records(rows, *_who(items), "expert", "share", "score_followed", "score_alone")


def _estimates(items: Sequence[Mapping[str, Any]], *fields: str) -> list[dict[str, Any]]:
    """The items with these fields written out, each with its margin if it has one."""
    places = terminal.decimals(
        *([item[field] for item in items] for field in fields),
        intervals=[item.get(f"{field}_interval") for item in items for field in fields],
    )

    def estimate(item: Mapping[str, Any], field: str) -> object:
        value, margin = (
            terminal.figure(item[field], places),
            margin_of(item.get(f"{field}_interval")),
        )
        return value if margin is None else terminal.Figure(f"{value} ± {written(margin, places)}")

    return [{**item, **{field: estimate(item, field) for field in fields}} for item in items]


def _regret_view(items: Sequence[Mapping[str, Any]]) -> RenderableType:
    who, regrets = _who(items), ("policy_regret", "external_regret")
    if not items or "best_decision" not in items[0]:
        return terminal.records(_estimates(items, "score", *regrets), *who, "score", *regrets)
    common, own = ("score", "regret_to_best_decision"), (*regrets, "regret_bound")
    rows = _estimates(items, *common, *own)
    for row in rows:
        row["experts"] = len(row["experts"]) or "all"
    return Group(
        terminal.line(("Against each match's best fixed decision", "bold")),
        terminal.records(rows, *who, *common),
        "",
        terminal.line(("Each against its own experts, or all decisions if it has none", "bold")),
        terminal.records(rows, *who, "experts", *own),
    )


@command(commands)
def regret(
    session: Session,
    tournament: options.TournamentId = options.LAST,
    learner: Annotated[str | None, Option(help="Only this learner's.")] = None,
    opponent: Annotated[str | None, Option(help="Only against this opponent.")] = None,
    experts: Annotated[bool, Option("--experts", help="Show a row for each expert.")] = False,
    limit: options.Limit = 200,
) -> None:
    """All figures are per turn, and ± gives a 95% interval."""
    played = options.tournament(session.client, tournament)
    found = session.first(played.regret(learner, opponent), limit)
    session.show(found, _experts_view if experts else _regret_view)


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
