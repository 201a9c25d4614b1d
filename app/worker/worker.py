"""A process's share of the work. `arena serve` embeds one, and `arena worker` is one alone."""

import logging
import secrets
import socket
import threading
from contextlib import ExitStack, suppress
from functools import partial

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, WorkflowSerializationFormat
from sqlalchemy.exc import SQLAlchemyError

from app.engine.readiness import warm_up
from app.services.batches import AbandonedError, Attempt
from app.storage import queue
from app.storage.database import APPLICATION, Database
from app.worker.contests import stewarding
from app.worker.upkeep import Upkeep, record_failure

log = logging.getLogger(__name__)

BEAT_SECONDS = 2.0
# This process wakes its own queues. Polling finds the work that other processes have queued.
POLL_SECONDS = {queue.QUICK: 0.1, queue.REGULAR: 0.2, queue.LONG: 0.5}
# DBOS frees a batch's place just after its function returns, and does not poll by itself then.
WAKE_DELAY_SECONDS = 0.005


class Worker:
    def __init__(self, database: Database, threads: int) -> None:
        self.database = database
        self.id = f"{socket.gethostname()}-{secrets.token_hex(4)}"
        self.ready, self.stopping = threading.Event(), threading.Event()
        self._upkeep = Upkeep(database, self.id, threads)
        self._thread = threading.Thread(target=self._run, name="worker", daemon=True)

    def start(self) -> None:
        """Returns at once. `ready` is set when batches can be played at full speed."""
        self._thread.start()

    def stop(self) -> None:
        """Drops the batches in play, which other workers or the next start take up."""
        self.stopping.set()
        if self.ready.is_set():
            self._thread.join(timeout=6)

    def _run(self) -> None:
        warm_up()
        with ExitStack() as stack:
            self._launch(stack)
            stack.enter_context(stewarding(self.database))
            self.ready.set()
            while True:
                try:
                    self._upkeep.beat()
                except SQLAlchemyError as error:
                    log.warning("upkeep failed: %s", error)
                if self.stopping.wait(BEAT_SECONDS):
                    return

    def _launch(self, stack: ExitStack) -> None:
        DBOS(
            config=DBOSConfig(
                name=APPLICATION,
                system_database_url=self.database.url.render_as_string(hide_password=False),
                application_version=queue.APPLICATION_VERSION,
                executor_id=self.id,
                serializer=DBOSPortableJSONSerializer(),
                run_migrations=False,
                sys_db_pool_size=6,
                log_level="WARNING",
            )
        )
        step = DBOS.step(name="attempt")(lambda *batch: self._attempt(*batch))

        @DBOS.workflow(name=queue.WORKFLOW, serialization_type=WorkflowSerializationFormat.PORTABLE)
        def play_batch(tournament_id: str, number: int) -> None:
            step(tournament_id, number)

        concurrency = self._upkeep.join()
        stack.callback(self._upkeep.leave)
        DBOS.launch()
        stack.callback(DBOS.destroy, destroy_registry=True)
        for lane, seconds in POLL_SECONDS.items():
            DBOS.register_queue(lane, worker_concurrency=concurrency, polling_interval_sec=seconds)
            stack.enter_context(self.database.signals.listening(lane, partial(self._wake, lane)))

    def _wake(self, lane: str) -> None:
        if not self.stopping.is_set():
            DBOS.wake_queue(lane)

    def _attempt(self, tournament_id: str, number: int) -> None:
        """Whatever goes wrong, a batch that is not done is queued again by the upkeep."""
        attempt = Attempt(self.database, tournament_id, number, self.stopping)
        try:
            with suppress(AbandonedError):
                attempt.run()
                threading.Timer(WAKE_DELAY_SECONDS, self._wake, [attempt.batch.lane]).start()
        except SQLAlchemyError as error:
            log.warning("batch %s of %s will be tried again: %s", number, tournament_id, error)
        except Exception as error:
            log.exception("batch %s of %s failed", number, tournament_id)
            record_failure(self.database, tournament_id, number, f"{type(error).__name__}: {error}")
