"""Keeps a tournament from mixing the results of engines that play differently."""

from sqlalchemy import delete, select, update

from app.storage import queue
from app.storage.database import Database
from app.storage.tables import batches, chunks, scores, tournaments, workers


def start_over(database: Database, tournament_id: str, begun_on: str, engine: str) -> None:
    """Play it afresh on this engine, unless a living worker can still finish it on its own."""
    with database.write() as connection:
        if connection.scalar(select(workers.c.id).filter_by(engine=begun_on).limit(1)):
            return
        owner_id = connection.scalar(select(tournaments.c.owner_id).filter_by(id=tournament_id))
        if owner_id is None:
            return
        queue.lock_owner(connection, owner_id)
        this = update(tournaments).filter_by(id=tournament_id, engine=begun_on, status="running")
        if not connection.execute(this.values(engine=engine, turns_done=0)).rowcount:
            return
        every = update(batches).filter_by(tournament_id=tournament_id)
        reset = every.values(state="waiting", turns_done=0, attempt=batches.c.attempt + 1)
        lanes = connection.scalars(reset.returning(batches.c.lane)).all()
        counted = update(tournaments).filter_by(id=tournament_id).values(batches_left=len(lanes))
        connection.execute(counted)
        for table in (scores, chunks):
            connection.execute(delete(table).filter_by(tournament_id=tournament_id))
        for lane in set(lanes):
            queue.refill(database, connection, owner_id, lane)
