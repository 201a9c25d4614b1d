"""Shows entries."""

from collections import defaultdict
from typing import Any

from pydantic_core import from_json
from sqlalchemy import Row, Select, select, update

from app.errors import NotFoundError
from app.schemas.contests import Entry, Lookalike, Lookalikes
from app.services.contests import boards, records, vetting
from app.services.contests.records import Record
from app.services.people.access import Caller
from app.storage.contest_tables import contests, entries
from app.storage.database import Database
from app.storage.tables import keys

UNPLAYABLE = "the server could not play it, so it has cost no quota: the organiser can see why"

Stored = Row[*tuple[Any, ...]]


def of(contest: Record) -> Select[*tuple[Any, ...]]:
    """The entrants' entries, each with the version of the board that its status goes with."""
    columns = [column for column in entries.c if column is not entries.c.strategy]
    return (
        select(*columns, keys.c.name.label("entrant"), contests.c.board_version)
        .select_from(entries)
        .join(keys, keys.c.id == entries.c.entrant_id)
        .join(contests, contests.c.id == entries.c.contest_id)
        .where(entries.c.contest_id == contest.id)
    )


def _missing(entry_id: int) -> NotFoundError:
    return NotFoundError(f"the contest has no entry {entry_id} that you may see")


def find(database: Database, contest: Record, entry_id: int) -> Stored:
    return database.one(of(contest).where(entries.c.id == entry_id), _missing(entry_id))


def find_visible(
    database: Database, contest: Record, viewer: Caller | None, entry_id: int
) -> Stored:
    """Of another's entries, only the one on the leaderboard, until they are revealed."""
    row = find(database, contest, entry_id)
    is_ranked = entry_id in boards.load(database, contest, row.board_version).standings
    if not (is_ranked or contest.shows(viewer, row.entrant_id)):
        raise _missing(entry_id)
    return row


def _entry(database: Database, contest: Record, viewer: Caller | None, row: Stored) -> Entry:
    board = boards.load(database, contest, row.board_version)
    standing, is_shown = board.standings.get(row.id), contest.shows(viewer, row.entrant_id)
    # The server's own error may quote another's entry.
    error = (
        UNPLAYABLE if row.status == "unplayable" and not contest.is_run_by(viewer) else row.error
    )
    is_slow = row.met is not None or bool(row.id in board.by_id and board.by_id[row.id].stopped)
    is_concerned = contest.concerns(viewer, row.entrant_id)
    return Entry(
        id=row.id,
        name=row.name,
        entrant=row.entrant if contest.names(viewer, row.entrant_id) else None,
        version=row.version if is_shown else None,
        status=row.status,
        created_at=row.created_at if is_shown else None,
        standing=standing and board.seen(standing, contest, viewer),
        error=error if is_shown else None,
        fault=row.fault if is_shown else None,
        slow=is_slow if is_shown else None,
        disqualified=board.disqualified.get(row.entrant_id) if is_concerned else None,
        definition=None,
    )


def get(database: Database, contest: Record, viewer: Caller | None, entry_id: int) -> Entry:
    row = find_visible(database, contest, viewer, entry_id)
    entry = _entry(database, contest, viewer, row)
    if contest.shows(viewer, row.entrant_id):
        text = records.stored(database, entries.c.strategy, contest_id=contest.id, id=entry_id)
        entry.definition = from_json(text)["definition"]
    return entry


def listed(
    database: Database, contest: Record, viewer: Caller | None, mine: bool, start: int, limit: int
) -> list[Entry]:
    """The viewer's own, or for the staff, all. Oldest first, so that new ones move no page."""
    query = of(contest).order_by(entries.c.id).offset(start).limit(limit)
    if mine or not contest.is_run_by(viewer):
        query = query.where(entries.c.entrant_id == (viewer and viewer.id))
    return [_entry(database, contest, viewer, row) for row in database.rows(query)]


def latest_own(database: Database, contest: Record, viewer: Caller) -> Entry | None:
    query = of(contest).where(entries.c.entrant_id == viewer.id).order_by(entries.c.id.desc())
    rows = database.rows(query.limit(1))
    return _entry(database, contest, viewer, rows[0]) if rows else None


def lookalikes(database: Database, contest: Record, viewer: Caller | None) -> list[Lookalikes]:
    """The groups of active entries that made the same moves in their trials. Largest first."""
    if not contest.revealed:
        contest.must_be_run_by(viewer, "see which entries behave identically")
    query = of(contest).where(entries.c.status == "active").order_by(entries.c.id)
    rows = database.rows(query)
    is_mixed = len({vetting.is_current(row.behaviour) for row in rows}) > 1
    groups = defaultdict(list)
    for row in rows:
        entrant = row.entrant if contest.names(viewer, row.entrant_id) else None
        behaviour = _current_behaviour(database, contest, row) if is_mixed else row.behaviour
        groups[behaviour].append(Lookalike(entry_id=row.id, name=row.name, entrant=entrant))
    largest_first = sorted(groups.values(), key=len, reverse=True)
    return [Lookalikes(entries=group) for group in largest_first if len(group) > 1]


def _current_behaviour(database: Database, contest: Record, row: Stored) -> str:
    """An earlier engine gave its trials other luck, so they are played again."""
    if vetting.is_current(row.behaviour):
        return str(row.behaviour)
    strategy = records.strategy(database, contest.id, row.id).definition
    behaviour = vetting.behaviour(records.rules(database, contest), strategy)
    with database.write() as connection:
        this = update(entries).filter_by(contest_id=contest.id, id=row.id)
        connection.execute(this.values(behaviour=behaviour))
    return behaviour
