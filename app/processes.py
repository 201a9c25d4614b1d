"""Runs the server, or a worker alone, until it is told to stop."""

import gc
import signal
import sys
import threading
from pathlib import Path
from types import FrameType

import uvicorn

from app import logs
from app.api.connections import KEEP_ALIVE_SECONDS, Connection
from app.pacing import budget, processors
from app.server import create_app
from app.settings import Settings
from app.storage.database import Database
from app.storage.migrate import migrate
from app.worker.worker import Worker

DRAIN_SECONDS = 3
OPEN_FILES = 10_000


def _prepare(settings: Settings) -> None:
    logs.configure(settings.log_level)
    # The task beyond the threads keeps the cores busy while another waits for the database.
    budget.size, processors.count = settings.memory, max(settings.workers, 1) + 1
    # A thread that leaves a kernel would otherwise wait 5 ms for one that is running Python.
    sys.setswitchinterval(0.001)
    # What was imported lives for ever, and looking through it makes every full collection slow.
    gc.freeze()
    gc.enable()
    if sys.platform != "win32":
        import resource

        # The usual 1,024 is fewer than the streams that may be open.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


class Server(uvicorn.Server):
    def __init__(self, settings: Settings, host: str, port: int) -> None:
        _prepare(settings)
        self.app = create_app(settings)
        config = uvicorn.Config(
            self.app,
            host,
            port,
            log_config=None,
            access_log=False,
            server_header=False,
            http=Connection,
            ws="none",
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=DRAIN_SECONDS,
        )
        super().__init__(config)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Ends every stream and wait at once. A stop that was asked for exits with status 0."""
        self.app.state.database.signals.closing = True
        self.force_exit, self.should_exit = self.should_exit, True


def work(settings: Settings, heartbeat_file: Path | None = None) -> None:
    _prepare(settings)
    told_to_stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: told_to_stop.set())
    database = Database(settings.url())
    migrate(database)
    worker = Worker(database, max(settings.workers, 1), heartbeat_file)
    worker.start()
    told_to_stop.wait()
    worker.stop()
