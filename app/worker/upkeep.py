"""Keeps the fleet whole: heartbeats, and queueing again whatever nobody is playing."""

import logging
import time

from dbos import DBOS, WorkflowStatus
from sqlalchemy import Integer, delete, select, update

from app.engine.playing.readiness import ENGINE
from app.storage import queue
from app.storage.database import Database, insert_if_new
from app.storage.tables import batches, tournaments, workers

log = logging.getLogger(__name__)

BEAT_SECONDS, SILENCE_SECONDS = 1.5, 7


class Upkeep:
    def __init__(self, database: Database, worker_id: str, threads: int) -> None:
        self.database, self.worker_id, self.threads = database, worker_id, threads
        self.running: set[str | None] = set()
        """The workflows that this process is in the middle of."""
        self._idle_claims: set[str] = set()
        self._concurrency = 0
        # When each worker's beats last changed, by this process's clock, so no two need agree.
        self._heard: dict[tuple[str, int], float] = {}

    def join(self) -> int:
        """Show that this worker lives. Gives the places that an account has in each lane."""
        with self.database.write() as connection:
            mine = update(workers).filter_by(id=self.worker_id).values(beats=workers.c.beats + 1)
            if not connection.execute(mine).rowcount:
                about = {"threads": self.threads, "engine": ENGINE}
                insert_if_new(connection, workers, id=self.worker_id, **about)
            return queue.fleet(connection)[1]

    def leave(self) -> None:
        with self.database.write() as connection:
            connection.execute(delete(workers).filter_by(id=self.worker_id))

    def beat(self) -> bool:
        """Says whether it went well."""
        try:
            if (concurrency := self.join()) != self._concurrency:
                for lane in DBOS.list_queues():
                    lane.set_partition_worker_concurrency(concurrency)
                self._concurrency = concurrency
            self._sweep()
        except Exception as error:
            log.warning("the upkeep will be tried again: %s", error)
            # The others could not be heard meanwhile either.
            self._heard.clear()
            return False
        return True

    def _sweep(self) -> None:
        # In this order: a batch is queued with its workflow, and a worker joins before it claims.
        query = select(batches.c.workflow_id).filter_by(state="queued")
        queued = {row.workflow_id for row in self.database.rows(query)}
        workflows = DBOS.list_workflows(load_input=False, load_output=False)
        living = self._living_workers()

        claimed = [workflow for workflow in workflows if workflow.status == "PENDING"]
        orphaned = {each.workflow_id for each in claimed if each.executor_id not in living}
        over = {
            each.workflow_id for each in workflows if each.status not in ("PENDING", "ENQUEUED")
        }
        # Version 0.1.0 queued for no account, and those would never be started.
        over |= {each.workflow_id for each in workflows if not each.queue_partition_key}
        over |= orphaned | self._stalled(claimed)
        alive = {workflow.workflow_id for workflow in workflows} - over
        self._requeue(queued - alive, orphaned)
        if over:
            DBOS.delete_workflows(sorted(over))

    def _living_workers(self) -> set[str]:
        beats = [(row.id, row.beats) for row in self.database.rows(select(workers))]
        now = time.monotonic()
        self._heard = {beat: self._heard.get(beat, now) for beat in beats}
        silent = {name for (name, _), heard in self._heard.items() if now - heard > SILENCE_SECONDS}
        if silent:
            log.warning("taking over from %s", ", ".join(silent))
            # They may hold locks that the takeover needs.
            self.database.end_frozen_statements(SILENCE_SECONDS - 2 * BEAT_SECONDS)
            with self.database.write() as connection:
                connection.execute(delete(workers).where(workers.c.id.in_(silent)))
        return {name for name, _ in beats} - silent

    def _stalled(self, claimed: list[WorkflowStatus]) -> set[str]:
        """Those of this worker that DBOS could not start or close, as on a full disk."""
        mine = {each.workflow_id for each in claimed if each.executor_id == self.worker_id}
        before, self._idle_claims = self._idle_claims, mine - self.running
        return before & self._idle_claims

    def _requeue(self, dropped: set[str], orphaned: set[str]) -> None:
        """It also gives work to workers that have just joined."""
        lanes = select(tournaments.c.owner_id, queue.ACCOUNT, batches.c.lane)
        lanes = lanes.join_from(tournaments, batches).distinct()
        in_use = self.database.rows(lanes.where(batches.c.state.in_(("waiting", "queued"))))
        for owner_id, account, lane in in_use:
            with self.database.write() as connection:
                queue.lock_owner(connection, owner_id)
                if dropped:
                    owned = select(tournaments.c.id).where(account == queue.ACCOUNT)
                    connection.execute(
                        update(batches)
                        .filter_by(state="queued", lane=lane)
                        .where(
                            batches.c.workflow_id.in_(dropped), batches.c.tournament_id.in_(owned)
                        )
                        .values(
                            state="waiting",
                            deaths=batches.c.deaths
                            + batches.c.workflow_id.in_(orphaned).cast(Integer),
                        )
                    )
                queue.refill(self.database, connection, account, lane)
