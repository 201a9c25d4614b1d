"""An entrant's commands."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from rich.console import Group, RenderableType
from rich.live import Live
from typer import Argument, Option

from app.cli import files, group, options, terminal, views
from app.cli.exits import Code
from app.cli.keys import show_issued
from app.cli.options import ContestName
from app.cli.session import Session, command
from app.cli.terminal import line, shown
from app.client.answers import Entry, Leaderboard, Practice

commands = group()

StrategyFile = Annotated[Path, Argument(help="A .py or .json strategy.")]


@command(commands)
def join(
    session: Session,
    contest: ContestName,
    code: Annotated[str, Argument(help="From the organiser.")],
    name: Annotated[str, Argument(help="Yours, as the organiser knows you.")],
) -> None:
    show_issued(session, session.client.contest(contest).join(code, name))


def _practice_view(
    practice: Practice, moves: bool, sources: Mapping[str, str]
) -> Iterator[RenderableType]:
    for match in practice["matches"]:
        if moves or match["fault"] or match["printed"]:
            yield line((f"Against {match['opponent']}", "bold"))
            if moves:
                yield views.history(match["history"])
            fault = match["fault"]
            yield views.fault(fault, sources) if fault else views.printed(match["printed"])
            yield ""
    yield terminal.records(practice["matches"], "opponent", "score", "opponent_score")
    yield line()
    yield line((f"Score {shown(practice['score'])}", "bold"), f", with seed {practice['seed']}.")


@command(commands)
def practise(
    session: Session,
    contest: ContestName,
    file: StrategyFile,
    opponent: Annotated[list[str] | None, Option(help="Only this one. Repeatable.")] = None,
    seed: options.Seed = None,
    moves: Annotated[bool, Option("--moves", help="Show each match's moves.")] = False,
) -> None:
    """It stores nothing, and costs none of your submissions."""
    definition = session.files.strategy_file(file)["definition"]
    with files.about(file):
        played = session.client.contest(contest).practise(definition, opponents=opponent, seed=seed)
    session.show(played, lambda _: Group(*_practice_view(played, moves, session.files.sources)))
    if any(match["fault"] for match in played["matches"]):
        sys.exit(Code.UNFINISHED)


def _entry_view(entry: Entry, sources: Mapping[str, str]) -> RenderableType:
    title, row = f"Entry {entry['id']}, {entry['name']}, ", entry["standing"]
    if entry["fault"]:
        failed = line(
            (f"{title}failed in play, so your earlier one stays: ", "red"), entry["error"] or ""
        )
        return Group(failed, views.fault(entry["fault"], sources))
    if not row:
        return line(f"{title}is {entry['status']}.")
    if row["status"] == "failed":
        failed = line((f"{title}failed in play and ranks last: ", "red"), row["error"] or "")
        return Group(failed, views.fault(row["fault"], sources)) if row["fault"] else failed
    score = "" if row["score"] is None else f" with a score of {shown(row['score'])}"
    return line(f"{title}ranks {row['rank']}{score}.")


@command(commands, plays=True)
def submit(
    session: Session,
    contest: ContestName,
    file: StrategyFile,
    name: Annotated[
        str | None,
        Option(help="The entry's public name. Left out, your last one's, or a pseudonym."),
    ] = None,
    wait: options.Wait = True,
) -> None:
    """It replaces your previous entry, unless that one works and this one fails."""
    found = session.files.strategy_file(file)
    # Not the file's name, which is often `strategy`, or its author's.
    is_named = files.has_suffix(file, ".json") and "name" in session.files.object(file)
    name = name or (found["name"] if is_named else None)
    entering = session.client.contest(contest)
    with files.about(file), terminal.err.status("Playing"):
        entry = entering.submit(name, found["definition"], wait=wait)
    session.show(entry, lambda _: _entry_view(entry, session.files.sources))
    if entry["fault"] or (entry["standing"] and entry["standing"]["status"] == "failed"):
        sys.exit(Code.UNFINISHED)


def leaderboard_view(name: str, board: Leaderboard) -> RenderableType:
    state = "final" if board["final"] else f"live, version {board['version']}"
    return Group(line((name, "bold"), f" ({state})"), "", views.standings(board["items"]))


@command(commands, plays=True)
def leaderboard(
    session: Session,
    contest: ContestName,
    watch: Annotated[bool, Option("--watch", help="Follow it until it is final.")] = False,
    limit: options.Limit = 0,
) -> None:
    found = session.client.contest(contest)
    if not watch:
        board = found.leaderboard()
        board["items"] = session.first(board["items"], limit)
        session.show(board, lambda _: leaderboard_view(contest, board))
        return
    with suppress(KeyboardInterrupt):
        if session.as_json or not terminal.out.is_terminal:
            for board in found.events(limit or 100):
                session.show(board, lambda each: leaderboard_view(contest, each))
        else:
            with Live(console=terminal.out, auto_refresh=False) as live:
                for board in found.events(limit or max(terminal.out.height - 5, 1)):
                    live.update(leaderboard_view(contest, board), refresh=True)
