"""Which of an entrant's versions has their place: the latest that works, or else the latest."""

from sqlalchemy import Connection, exists, select, update

from app.catalogue.names import fold
from app.schemas.contests import Row
from app.services.contests import submissions
from app.services.contests.boards import Board, Player
from app.storage.contest_tables import entries


def turned_away(before: Board, after: Board) -> dict[int, Row]:
    """The entries that failed on `after`, and have no better claim than the one they displace."""
    return {
        entry_id: row
        for entry_id, row in after.failures.items()
        if (held := before.by_holder.get(after.by_id[entry_id].holder)) and held.id != entry_id
        if held.id > entry_id or held.id not in before.failures
    }


def mark_failed(connection: Connection, contest_id: str, failures: dict[int, Row]) -> None:
    for entry_id, row in failures.items():
        fault = row.fault and row.fault.model_dump()
        this = update(entries).filter_by(contest_id=contest_id, id=entry_id)
        connection.execute(this.values(status="failed", error=row.error, fault=fault))


def activate(
    connection: Connection, contest_id: str, before: Board, newcomers: list[Player]
) -> None:
    """The newcomers become active, and the versions that they displace give way."""
    ours = update(entries).filter_by(contest_id=contest_id)
    connection.execute(
        ours.where(entries.c.id.in_(s.id for s in newcomers)).values(status="active")
    )
    for new in newcomers:
        held = before.by_holder.get(new.holder)
        if held and held.id > new.id:
            connection.execute(ours.filter_by(id=held.id).values(status="replaced"))
            if held.id in before.failures:
                mark_failed(connection, contest_id, {held.id: before.failures[held.id]})
    # One that was overtaken while it waited is replaced without having played.
    later = entries.alias()
    overtaken = entries.c.status.in_(("queued", "active")) & exists().where(
        later.c.contest_id == entries.c.contest_id,
        later.c.entrant_id == entries.c.entrant_id,
        later.c.id > entries.c.id,
        later.c.status == "active",
    )
    entrants = entries.c.entrant_id.in_([new.entrant_id for new in newcomers])
    connection.execute(ours.where(entrants, overtaken).values(status="replaced"))


def queue_earlier(connection: Connection, contest_id: str, board: Board) -> None:
    """For each entrant who fails on the board, the last of their versions that may yet work."""
    for failing in map(board.by_id.__getitem__, board.failures):
        if failing.entrant_id is None:
            continue
        theirs = select(entries.c.id, entries.c.name, entries.c.status).filter_by(
            contest_id=contest_id, entrant_id=failing.entrant_id
        )
        # Nothing is tried while another version waits, or from before a withdrawal.
        theirs = theirs.where(entries.c.status.in_(("queued", "replaced", "withdrawn")))
        last = connection.execute(theirs.order_by(entries.c.id.desc()).limit(1)).first()
        if last and last.status == "replaced":
            _queue_again(connection, contest_id, failing, last.id, last.name)


def queue_later(connection: Connection, contest_id: str, board: Board) -> None:
    """The versions that gave way to an earlier one: the rival that made them fail may have gone.

    Only the final asks this, and once, or two entrants could displace each other for ever.
    """
    query = select(entries.c.id, entries.c.name, entries.c.entrant_id).where(
        entries.c.contest_id == contest_id, entries.c.status.in_(("failed", "replaced"))
    )
    for version in connection.execute(query.order_by(entries.c.id)).all():
        held = board.by_holder.get(version.entrant_id)
        if held and held.id < version.id and held.id in board.standings:
            _queue_again(connection, contest_id, held, version.id, version.name)


def _queue_again(
    connection: Connection, contest_id: str, held: Player, entry_id: int, name: str
) -> None:
    """Under the player's name, if someone else has taken its own."""
    assert held.entrant_id
    if submissions.is_taken(connection, contest_id, held.entrant_id, name):
        name = held.name
    this = update(entries).filter_by(contest_id=contest_id, id=entry_id)
    afresh = this.values(status="queued", error=None, fault=None, met=None)
    connection.execute(afresh.values(name=name, folded_name=fold(name)))
