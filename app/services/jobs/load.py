"""How busy the whole service is, over all its processes."""

from dataclasses import dataclass

from sqlalchemy import func, select

from app.storage import queue
from app.storage.database import Database
from app.storage.tables import batches, keys, tournaments, workers


@dataclass(frozen=True)
class Load:
    batches: dict[str, int]
    """Those that are not done, by lane."""
    tournaments: dict[str, int]
    """The unfinished ones, by status."""
    workers: int
    threads: int
    turns_played: int


def measure(database: Database) -> Load:
    lanes = select(batches.c.lane, func.count()).where(batches.c.state.in_(("waiting", "queued")))
    status = tournaments.c.status
    statuses = select(status, func.count()).where(status.in_(queue.UNFINISHED))
    with database.read() as connection:
        by_lane = dict(connection.execute(lanes.group_by(batches.c.lane)).all())
        by_status = dict(connection.execute(statuses.group_by(status)).all())
        threads = connection.scalars(select(workers.c.threads)).all()
        return Load(
            batches=dict.fromkeys(queue.LANES, 0) | by_lane,
            tournaments=dict.fromkeys(queue.UNFINISHED, 0) | by_status,
            workers=len(threads),
            threads=sum(threads),
            turns_played=int(connection.scalar(select(func.sum(keys.c.turns_played))) or 0),
        )
