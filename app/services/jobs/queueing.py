"""Puts a tournament in the queue, and takes it out. Contests do both with their rounds."""

import secrets
import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from app.engine.planning import Schedule, Setup, Tile, check_size, tiles
from app.engine.playing.readiness import ENGINE
from app.pacing import Holding
from app.schemas.tournaments import Status, Summary
from app.storage import blobs, documents, queue
from app.storage.database import Database, signal
from app.storage.results import keep_schedule
from app.storage.tables import batches, chunks, now, scores, tournaments, workers


@dataclass(frozen=True)
class Plan:
    """A tournament that is ready to be stored. It is slow to make, so no transaction waits."""

    id: str
    schedule: Schedule
    tiles: list[Tile]
    summary: Summary
    documents: dict[str, bytes]

    @property
    def seconds(self) -> float:
        return sum(tile.seconds for tile in self.tiles)


def plan(setup: Setup, game_name: str, name: str | None = None, try_out: bool = False) -> Plan:
    schedule = Schedule(setup)
    # Until its task ends, since the plan is still to be stored.
    Holding(schedule.bytes)
    if try_out:
        # What is too large at any price is refused before the trials.
        check_size(schedule)
        schedule.try_out_programs()
    summary = Summary(
        name=name,
        game=game_name,
        game_kind=setup.game.kind,
        player_count=len(setup.players),
        opponent_count=len(setup.opponents) if setup.opponents else None,
        seed=setup.seed,
        **setup.conditions() | {"turns": schedule.known_turns or setup.turns},
    )
    # Ids sort by age, and cannot be guessed.
    new_id = f"{time.time_ns() // 1000:013x}{secrets.token_hex(12)}"
    cut = tiles(schedule)
    encoded = {"setup": blobs.encode(setup), "layout": blobs.encode(schedule.layout)}
    return Plan(new_id, schedule, cut, summary, encoded)


def enqueue(
    database: Database, connection: Connection, planned: Plan, owner_id: str, **columns: Any
) -> str:
    """Store a tournament and queue its first batches. The owner must be locked."""
    seconds = planned.seconds
    connection.execute(
        insert(tournaments).values(
            id=planned.id,
            owner_id=owner_id,
            status="queued",
            summary=planned.summary.model_dump_json(),
            engine=ENGINE,
            seconds=seconds,
            schedule_bytes=planned.schedule.bytes,
            turns_total=sum(tile.turns for tile in planned.tiles),
            batches_left=len(planned.tiles),
            **columns,
        )
    )
    for name, content in planned.documents.items():
        documents.save(connection, planned.id, name, content)
    rows = [
        {
            "tournament_id": planned.id,
            "number": number,
            "turns": tile.turns,
            "lane": queue.lane_of(tile.seconds, seconds),
            **{
                f"{axis}_{end}": getattr(getattr(tile, f"{axis}s"), end)
                for axis in ("row", "column", "repetition")
                for end in ("start", "stop")
            },
        }
        for number, tile in enumerate(planned.tiles)
    ]
    connection.execute(insert(batches), rows)
    keep_schedule(planned.id, planned.schedule)
    for lane in {row["lane"] for row in rows}:
        queue.refill(database, connection, columns.get("contest_id", owner_id), lane)
    return planned.id


def _lock_account(connection: Connection, tournament_id: str) -> str | None:
    """Locks the tournament's owner. None if it has been deleted."""
    query = select(tournaments.c.owner_id, queue.ACCOUNT).where(tournaments.c.id == tournament_id)
    for owner_id, account in connection.execute(query).all():
        queue.lock_owner(connection, owner_id)
        return str(account)
    return None


def end(
    database: Database,
    connection: Connection,
    tournament_id: str,
    status: Status,
    error: str | None = None,
) -> bool:
    """Says whether it was still unfinished. Its place in the queue goes to its account's others."""
    if not (account := _lock_account(connection, tournament_id)):
        return False
    unfinished = (
        update(tournaments)
        .filter_by(id=tournament_id)
        .where(tournaments.c.status.in_(queue.UNFINISHED))
    )
    if not connection.execute(
        unfinished.values(status=status, error=error, finished_at=now())
    ).rowcount:
        return False
    open_batches = (
        update(batches).filter_by(tournament_id=tournament_id).where(batches.c.state != "done")
    )
    lanes = connection.scalars(open_batches.values(state="done").returning(batches.c.lane))
    for lane in set(lanes):
        queue.refill(database, connection, account, lane)
    signal(connection, tournament_id)
    signal(connection, queue.CONTESTS)
    return True


def cancel_all(database: Database, connection: Connection, owner_id: str) -> None:
    """An owner's contests go on, since they are their entrants' too."""
    queue.lock_owner(connection, owner_id)
    own = select(tournaments.c.id).filter_by(owner_id=owner_id, contest_id=None)
    unfinished = own.where(tournaments.c.status.in_(queue.UNFINISHED))
    for tournament_id in connection.scalars(unfinished).all():
        end(database, connection, tournament_id, "cancelled", "its owner's key was revoked")


def start_over(database: Database, tournament_id: str, begun_on: str) -> None:
    """Play it afresh on this engine, unless a living worker can still finish it on its own."""
    with database.write() as connection:
        if connection.scalar(select(workers.c.id).filter_by(engine=begun_on).limit(1)):
            return
        if not (account := _lock_account(connection, tournament_id)):
            return
        this = update(tournaments).filter_by(id=tournament_id, engine=begun_on, status="running")
        if not connection.execute(this.values(engine=ENGINE, turns_done=0)).rowcount:
            return
        every = update(batches).filter_by(tournament_id=tournament_id)
        reset = every.values(state="waiting", turns_done=0, attempt=batches.c.attempt + 1)
        lanes = connection.scalars(reset.returning(batches.c.lane)).all()
        counted = update(tournaments).filter_by(id=tournament_id).values(batches_left=len(lanes))
        connection.execute(counted)
        for table in (scores, chunks):
            connection.execute(delete(table).filter_by(tournament_id=tournament_id))
        for lane in set(lanes):
            queue.refill(database, connection, account, lane)
