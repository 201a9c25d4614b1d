"""An organiser's commands."""

import csv
import io
from datetime import datetime
from typing import Annotated, Any

from rich.console import Group, RenderableType
from typer import Argument, Option

from app.cli import files, group, options, terminal
from app.cli.conditions import CONDITION_OPTIONS
from app.cli.definitions import definition
from app.cli.entrants import leaderboard_view
from app.cli.exits import Code, CommandError
from app.cli.options import ContestName
from app.cli.session import Session, command
from app.client.answers import Contest

commands, contests = group(), group()
commands.add_typer(contests, name="contests")

EntryId = Annotated[int, Argument(help="As the leaderboard shows it.")]
Time = Annotated[
    str | None, Option(help="Such as 2030-11-30T17:00, local unless it has an offset.")
]
TERMS = {
    "description": str | None,
    "opens_at": Time,
    "closes_at": Time,
    "allowed_kinds": Annotated[
        list[str] | None, Option("--allow", help="Only this kind may enter. Repeatable.")
    ],
    "quota": Annotated[int | None, Option(help="Submissions for each entrant, or 0 for no limit.")],
    "work_limit": Annotated[float | None, Option(help="Processor seconds against one opponent.")],
    "class_name": Annotated[
        str | None, Option("--class", help="Only this class's keys may enter it, or see it.")
    ],
    "joinable": Annotated[bool | None, Option(help="Whether students can join with a code.")],
    "public": options.Public,
    "show_names": Annotated[
        bool | None, Option(help="Whether the board says who made each entry.")
    ],
    "failure_action": options.FailureAction,
}


def _terms(**options_given: Any) -> dict[str, Any]:
    terms = options.given(**options_given)
    for field in terms.keys() & {"opens_at", "closes_at"}:
        try:
            terms[field] = (
                datetime.fromisoformat(terms[field]).astimezone() if terms[field] else None
            )
        except (ValueError, OverflowError, OSError):  # Windows has no local time before 1970.
            cause = f"{terms[field]!r} is not a time like 2030-11-30T17:00"
            raise CommandError(f"--{field.replace('_', '-')}: {cause}", Code.USAGE) from None
    removable = terms.keys() & {"quota", "class_name", "failure_action"}
    return terms | {field: terms[field] or None for field in removable}


def _view(contest: Contest) -> RenderableType:
    game = definition(contest["game_definition"])
    return Group(terminal.facts(contest, "game_definition"), "", game)


@command(contests, plays=True, more=CONDITION_OPTIONS | TERMS)
def create(
    session: Session,
    name: ContestName,
    game: options.Game = None,
    house: Annotated[list[str] | None, Option(help="A strategy of your own. Repeatable.")] = None,
    seed: options.Seed = None,
    **more: Any,
) -> None:
    """Open a contest."""
    more |= {"game": session.files.game(game), "house": session.files.strategies(house)}
    session.show(session.client.create_contest(name, **_terms(seed=seed, **more)).read(), _view)


@command(contests, more=TERMS)
def change(session: Session, name: ContestName, **terms: Any) -> None:
    """Change the terms given. An empty time, class or failure action removes it."""
    session.show(session.client.contest(name).change(**_terms(**terms)), _view)


@command(contests, "list")
def list_them(session: Session, limit: options.Limit = 50) -> None:
    """List them, newest first."""
    found = session.first(session.client.contests(), limit)
    fields = ("name", "status", "game", "entrant_count", "closes_at")
    session.show(found, lambda _: terminal.records(found, *fields))


@command(contests)
def show(session: Session, name: ContestName) -> None:
    """Show a contest's rules."""
    session.show(session.client.contest(name).read(), _view)


@command(contests)
def entries(
    session: Session,
    name: ContestName,
    mine: Annotated[bool, Option("--mine", help="Only your own.")] = False,
    limit: options.Limit = 0,
) -> None:
    """List your submissions, oldest first. The staff get everyone's."""
    found = session.first(session.client.contest(name).entries(mine), limit)
    fields = ("id", "name", "entrant", "version", "status", "slow", "disqualified")
    session.show(found, lambda _: terminal.records(found, *fields))


@command(contests)
def entry(session: Session, name: ContestName, id: EntryId) -> None:
    """Show an entry, and its results against each opponent."""
    contest = session.client.contest(name)
    found = contest.entry(id)
    results = list(contest.results(id)) if found["standing"] and found["definition"] else []
    parts = [terminal.facts(found, "standing", "definition", "fault")]
    if found["definition"]:
        parts += ["", definition(found["definition"])]
    if results:
        fields = ("opponent", "score", "opponent_score", "wins", "draws", "losses")
        parts += ["", terminal.records(results, *fields)]
    session.show({"entry": found, "results": results}, lambda _: Group(*parts))


@command(contests)
def identical(session: Session, name: ContestName) -> None:
    """List groups of entries that make the same moves."""
    groups = list(session.client.contest(name).identical())
    rows = [{"group": n, **e} for n, each in enumerate(groups, start=1) for e in each["entries"]]
    session.show(groups, lambda _: terminal.records(rows, "group", "entry_id", "name", "entrant"))


@command(contests, plays=True)
def disqualify(
    session: Session,
    name: ContestName,
    id: EntryId,
    reason: str = "",
    withdraw: Annotated[
        bool, Option("--withdraw", help="Also stop their entry from playing, at once.")
    ] = False,
) -> None:
    """Take an entry's author off the leaderboard."""
    ruled = session.client.contest(name).disqualify(id, reason, withdraw)
    session.done(ruled, f"Disqualified {ruled['entrant']}.")


@command(contests, plays=True)
def reinstate(session: Session, name: ContestName, id: EntryId) -> None:
    """Undo a disqualification."""
    ruled = session.client.contest(name).reinstate(id)
    session.done(ruled, f"Reinstated {ruled['entrant']}.")


@command(contests, plays=True)
def close(
    session: Session, name: ContestName, yes: options.Yes = False, wait: options.Wait = True
) -> None:
    """Close a contest now, and play its final."""
    options.confirm(f"Close {name} for good?", yes)
    contest = session.client.contest(name)
    closed = contest.close()
    if wait:
        with terminal.err.status("Playing the final"):
            contest.wait()
        session.show(contest.leaderboard(), lambda board: leaderboard_view(name, board))
    else:
        session.done(closed, f"Closed {name}.")


@command(contests)
def reveal(
    session: Session,
    name: ContestName,
    undo: Annotated[bool, Option("--undo", help="Make them secret again.")] = False,
) -> None:
    """Show all the entries and matches to whoever sees the contest."""
    changed = session.client.contest(name).change(revealed=not undo)
    session.done(changed, f"The entries of {name} are {'secret' if undo else 'revealed'}.")


@command(contests)
def grades(session: Session, name: ContestName, output: options.Output = None) -> None:
    """Write each entrant's rank and score as CSV."""
    data = session.client.contest(name).grades()
    if session.as_json and not output:
        session.done(list(csv.DictReader(io.StringIO("".join(files.decoded([data]))))), "")
    else:
        session.write([data], output)


@command(contests)
def delete(session: Session, name: ContestName, yes: options.Yes = False) -> None:
    """Delete a contest, with all its entries and results."""
    options.confirm(f"Delete {name} and all its entries?", yes)
    session.client.contest(name).delete()
    session.done({"deleted": name}, f"Deleted {name}.")
