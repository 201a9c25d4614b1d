"""A process's share of the work. `arena serve` embeds one, and `arena worker` is one alone."""

import ctypes
import logging
import math
import os
import platform
import secrets
import socket
import sys
import threading
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, WorkflowSerializationFormat

from app.engine.playing.readiness import warm_up
from app.errors import UnavailableError
from app.storage import queue
from app.storage.database import APPLICATION, Database
from app.worker import attempts
from app.worker.contests import moving_contests_on
from app.worker.upkeep import BEAT_SECONDS, Upkeep

log = logging.getLogger(__name__)

# A process wakes its own queues. Polling finds the work that other processes have queued.
POLL_SECONDS = {queue.QUICK: 0.1, queue.REGULAR: 0.2, queue.LONG: 0.5}
SQLITE_POLL_SECONDS = 0.5
# DBOS frees a batch's place just after its workflow returns, and does not poll by itself then.
WAKE_DELAY_SECONDS = 0.005
# How long after a batch its workflow may still be closing, or the next be starting.
CLOSING_SECONDS = 0.1


def _give_back_memory() -> None:
    """glibc keeps each thread's freed arrays for that thread, so memory would only ever grow."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _yield_to_requests() -> None:
    """Lower this thread's priority. Only on Linux does a thread have its own."""
    if sys.platform == "linux":
        niceness = os.getpriority(os.PRIO_PROCESS, os.getpid()) + 5
        with suppress(PermissionError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), niceness)


class Worker:
    """With no threads it plays nothing, and only readies the engine for replays and trials."""

    def __init__(
        self, database: Database, threads: int, heartbeat_file: Path | None = None
    ) -> None:
        self.database, self.threads, self.heartbeat_file = database, threads, heartbeat_file
        self.id = f"{socket.gethostname()}-{secrets.token_hex(4)}"
        self.ready, self.stopping = threading.Event(), threading.Event()
        self._played_at = -math.inf
        self._thread = threading.Thread(target=self._run, name="worker", daemon=True)

    def start(self) -> None:
        """Returns at once. `ready` is set when batches can be played at full speed."""
        self._thread.start()

    def stop(self) -> None:
        """Drops the batches in play, which other workers or the next start take up."""
        self.stopping.set()
        if self.ready.is_set():
            self._thread.join(timeout=4)

    def _run(self) -> None:
        while not self.stopping.is_set():
            try:
                warm_up()
                if not self.threads:
                    self.ready.set()
                    return
                self._work()
            except UnavailableError:
                return  # The process says why, and stops.
            except Exception:
                log.exception("the worker will start again")
                self.stopping.wait(BEAT_SECONDS)

    def _work(self) -> None:
        upkeep = Upkeep(self.database, self.id, self.threads)
        with ExitStack() as stack:
            concurrency = upkeep.join()
            stack.callback(upkeep.leave)
            stack.callback(self._destroy_queue, upkeep.running)
            self._launch(concurrency, upkeep.running)
            for lane in queue.LANES:
                stack.enter_context(
                    self.database.signals.listening(lane, partial(self._wake, lane))
                )
                self._wake(lane)
            stack.enter_context(moving_contests_on(self.database))
            self.ready.set()
            log.info("worker %s is ready, with %s threads", self.id, self.threads)
            while not self.stopping.is_set():
                if upkeep.beat() and self.heartbeat_file:
                    self.heartbeat_file.touch()
                _give_back_memory()
                self.stopping.wait(BEAT_SECONDS)

    def _destroy_queue(self, running: set[str | None]) -> None:
        """A workflow that outlives DBOS logs an error. To wait takes a second, even for none."""
        is_busy = running or time.monotonic() - self._played_at < CLOSING_SECONDS
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=3 if is_busy else 0)

    def _launch(self, concurrency: int, running: set[str | None]) -> None:
        # Registered first, since DBOS takes a second to notice a queue that appears later.
        for lane, seconds in POLL_SECONDS.items():
            self.database.jobs.register_queue(
                lane,
                partition_worker_concurrency=concurrency,
                polling_interval_sec=SQLITE_POLL_SECONDS if self.database.is_sqlite else seconds,
                on_conflict="always_update",
            )
        DBOS(
            config=DBOSConfig(
                name=APPLICATION,
                system_database_url=self.database.secret_url,
                application_version=queue.APPLICATION_VERSION,
                executor_id=self.id,
                serializer=DBOSPortableJSONSerializer(),
                run_migrations=False,
                sys_db_pool_size=6,
                sys_db_idle_transaction_timeout_sec=15,
                # Nothing here listens, but a stop waits for this sleep to end.
                notification_listener_polling_interval_sec=0.1,
                log_level="WARNING",
            )
        )

        @DBOS.step()
        def attempt(tournament_id: str, number: int) -> None:
            _yield_to_requests()
            running.add(DBOS.workflow_id)
            try:
                attempts.run(self.database, tournament_id, number, self.stopping)
            finally:
                self._played_at = time.monotonic()
                running.discard(DBOS.workflow_id)

        @DBOS.workflow(name=queue.WORKFLOW, serialization_type=WorkflowSerializationFormat.PORTABLE)
        def play_batch(tournament_id: str, number: int, lane: str) -> None:
            attempt(tournament_id, number)
            threading.Timer(WAKE_DELAY_SECONDS, self._wake, [lane]).start()

        DBOS.launch()

    def _wake(self, lane: str) -> None:
        if not self.stopping.is_set():
            DBOS.wake_queue(lane)
