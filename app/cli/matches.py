"""The matches of a tournament or a contest."""

from typing import Annotated

from rich.console import Group, RenderableType
from typer import Argument, Option

from app.cli import group, options, terminal, views
from app.cli.exits import Code, CommandError
from app.cli.session import Session, command
from app.client.answers import History, Match
from app.client.matches import Matches

commands = group()

Tournament = Annotated[str, Option("--tournament", "-t", help="Its id, or `last` for the newest.")]
Contest = Annotated[str | None, Option(help="A contest's name, in place of a tournament.")]


def _source(session: Session, tournament: str, contest: str | None) -> Matches:
    client = session.client
    return options.tournament(client, tournament) if contest is None else client.contest(contest)


@command(commands)
def matches(
    session: Session,
    player: Annotated[str | None, Argument(help="Only this entrant's.")] = None,
    opponent: Annotated[str | None, Argument(help="Only against this one.")] = None,
    tournament: Tournament = options.LAST,
    contest: Contest = None,
    limit: options.Limit = 100,
) -> None:
    found = session.first(_source(session, tournament, contest).matches(player, opponent), limit)
    headings = ("Id", "Row", "Column", "Repetition", "Turns", "Row total", "Column total")
    rows = ((m["id"], *m["players"], m["repetition"], m["turns"], *m["totals"]) for m in found)
    session.show(found, lambda _: terminal.table(headings, rows))


def _find(source: Matches, which: list[str], repetition: int) -> Match:
    if len(which) == 1 and which[0].isdecimal() and len(which[0]) < 20:
        return source.match(int(which[0]))
    if len(which) != 2:
        raise CommandError("give a match's id, or the names of its two players", Code.USAGE)
    for found in source.matches(*which):
        if found["repetition"] == repetition:
            return found
    raise CommandError(f"they have no match with repetition {repetition}", Code.NOT_FOUND)


def _view(found: Match, history: History) -> RenderableType:
    title = f"Match {found['id']}, repetition {found['repetition']}, {found['turns']:,} turns"
    totals = (
        (name, total, None if total is None else total / found["turns"])
        for name, total in zip(found["players"], found["totals"], strict=True)
    )
    return Group(
        terminal.line((title, "bold")),
        views.history(history),
        "",
        terminal.table(("Player", "Total", "Per turn"), totals),
        *(views.fault(fault, {}) for fault in found["faults"] or () if fault),
    )


@command(commands)
def match(
    session: Session,
    which: Annotated[list[str], Argument(help="Its id, or the names of its two players.")],
    tournament: Tournament = options.LAST,
    contest: Contest = None,
    repetition: Annotated[int, Option(min=0, help="With names, which of their matches.")] = 0,
    start: Annotated[int, Option(min=0, help="The first turn to show, counted from 0.")] = 0,
    turns: Annotated[
        int | None, Option(min=1, help="How many to show. Left out, 200, or with --json all.")
    ] = None,
) -> None:
    source = _source(session, tournament, contest)
    found = _find(source, which, repetition)
    history = source.history(found["id"], start, turns or (None if session.as_json else 200))
    session.show({"match": found, "history": history}, lambda _: _view(found, history))
    if (end := start + len(history["actions"][0])) < found["turns"]:
        session.note(f"--start {end} shows the turns that follow.")
