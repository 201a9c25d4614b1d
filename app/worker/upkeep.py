"""Keeps the fleet whole: heartbeats, taking over from the dead, and requeueing what was dropped."""

import logging
import time

from dbos import DBOS
from sqlalchemy import delete, select, update

from app.engine.readiness import engines
from app.storage import queue
from app.storage.database import Database, insert_if_new
from app.storage.tables import batches, tournaments, workers

log = logging.getLogger(__name__)

BEAT_SECONDS, SILENCE_SECONDS = 2, 8
ALIVE = ["ENQUEUED", "PENDING"]
OVER = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


class Upkeep:
    def __init__(self, database: Database, worker_id: str, threads: int) -> None:
        self.database, self.worker_id, self.threads = database, worker_id, threads
        # When each worker's beats last changed, by this process's clock, so no two need agree.
        self._heard: dict[tuple[str, int], float] = {}

    def join(self) -> int:
        """Show that this worker lives. Gives the number of batches that a lane runs at once."""
        with self.database.write() as connection:
            mine = update(workers).filter_by(id=self.worker_id).values(beats=workers.c.beats + 1)
            if not connection.execute(mine).rowcount:
                insert_if_new(
                    connection,
                    workers,
                    id=self.worker_id,
                    threads=self.threads,
                    engines=" ".join(engines()),
                )
            return queue.fleet(connection)[1]

    def leave(self) -> None:
        with self.database.write() as connection:
            connection.execute(delete(workers).filter_by(id=self.worker_id))

    def beat(self) -> bool:
        """Says whether it went well."""
        try:
            self._beat()
        except Exception as error:
            log.warning("the upkeep will be tried again: %s", error)
            # The others could not be heard meanwhile either.
            self._heard.clear()
            return False
        return True

    def _beat(self) -> None:
        concurrency = self.join()
        for lane in DBOS.list_queues():
            if lane.worker_concurrency != concurrency:
                lane.set_worker_concurrency(concurrency)
        self._take_over()
        self._requeue()
        over = DBOS.list_workflows(status=OVER, limit=1000, load_input=False, load_output=False)
        if over:
            DBOS.delete_workflows([workflow.workflow_id for workflow in over])

    def _take_over(self) -> None:
        # Read before the workers, since a worker is listed before it claims anything.
        pending = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        with self.database.read() as connection:
            beats = [(row.id, row.beats) for row in connection.execute(select(workers))]
        moment = time.monotonic()
        self._heard = {beat: self._heard.get(beat, moment) for beat in beats}
        living = {
            name for (name, _), heard in self._heard.items() if moment - heard < SILENCE_SECONDS
        }
        if silent := {name for name, _ in beats} - living:
            with self.database.write() as connection:
                connection.execute(delete(workers).where(workers.c.id.in_(silent)))
        if gone := {workflow.executor_id or "" for workflow in pending} - living:
            DBOS.recover_workflows(sorted(gone))

    def _requeue(self) -> None:
        """Requeue each batch whose workflow ended before it did, and give new workers work."""
        open_batches = select(tournaments.c.owner_id, batches.c.lane).join(batches)
        with self.database.read() as connection:
            unfinished = open_batches.where(batches.c.state.in_(("waiting", "queued")))
            lanes = connection.execute(unfinished.distinct()).all()
            queued = set(
                connection.scalars(select(batches.c.workflow_id).filter_by(state="queued"))
            )
        if not lanes:
            return
        alive = DBOS.list_workflows(status=ALIVE, load_input=False, load_output=False)
        dropped = batches.c.workflow_id.in_(queued - {workflow.workflow_id for workflow in alive})
        for owner_id, lane in lanes:
            with self.database.write() as connection:
                queue.lock_owner(connection, owner_id)
                owned = batches.c.tournament_id.in_(
                    select(tournaments.c.id).filter_by(owner_id=owner_id)
                )
                stuck = update(batches).filter_by(state="queued", lane=lane).where(dropped, owned)
                connection.execute(stuck.values(state="waiting"))
                queue.refill(self.database, connection, owner_id, lane)
