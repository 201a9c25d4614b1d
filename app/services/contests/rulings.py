"""The organiser's rulings on entrants. Each ranks the rest again from the matches there are."""

from sqlalchemy import Connection, update

from app.errors import ConflictError, NotFoundError
from app.schemas.contests import Entry
from app.services.contests import boards, entries, ranking, records, rounds, slow_entries, versions
from app.services.contests.boards import Board
from app.services.contests.records import Record
from app.services.people.access import Caller
from app.storage import contest_tables
from app.storage.database import Database


def rule(
    database: Database,
    contest: Record,
    caller: Caller,
    entry_id: int,
    reason: str | None,
    withdraw: bool = False,
) -> Entry:
    """Disqualify an entry's author for a reason, or with None reinstate them."""
    contest.must_be_run_by(caller, "disqualify or reinstate")
    entrant_id, is_done = entries.find(database, contest, entry_id).entrant_id, False
    while not is_done:
        before = boards.load(database, contest)
        if withdraw and before.final:
            raise ConflictError("the final has been played, so its entries stay", "withdraw")
        if not withdraw and before.disqualified.get(entrant_id) == reason:
            break
        if board := _reranked(database, contest, before, entrant_id, reason, withdraw):
            with database.write() as connection:
                contest = records.lock(connection, contest.id)
                if is_done := contest.board_version == before.version:
                    boards.save(connection, contest.id, board)
                    if withdraw:
                        _withdraw(database, connection, contest, entrant_id)
                    if not board.final:
                        versions.queue_earlier(connection, contest.id, board)
                        slow_entries.queue_again(connection, contest.id, board)
        contest = records.latest(database, contest.id)
    return entries.get(database, contest, caller, entry_id)


def _withdraw(database: Database, connection: Connection, contest: Record, entrant_id: str) -> None:
    """The round in play is dropped, and starts again without them."""
    table = contest_tables.entries
    theirs = update(table).filter_by(contest_id=contest.id, entrant_id=entrant_id)
    standing = theirs.where(table.c.status.in_(("queued", "active")))
    if connection.execute(standing.values(status="withdrawn")).rowcount:
        rounds.drop(database, connection, contest)


def _reranked(
    database: Database,
    contest: Record,
    before: Board,
    entrant_id: str,
    reason: str | None,
    withdraw: bool,
) -> Board | None:
    """None if a newer board has taken away one of its rounds."""
    disqualified = {who: why for who, why in before.disqualified.items() if who != entrant_id}
    disqualified |= {entrant_id: reason} if reason else {}
    players = [
        player for player in before.players if not (withdraw and player.entrant_id == entrant_id)
    ]
    try:
        return ranking.following(database, contest, before, players, disqualified)
    except NotFoundError:
        if records.latest(database, contest.id).board_version == before.version:
            raise
        return None
