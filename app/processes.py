"""Runs the server, or a worker alone, until it is told to stop."""

import asyncio
import gc
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

import uvicorn
from uvicorn.server import HANDLED_SIGNALS

from app import logs
from app.api import exchanges
from app.api.connections import KEEP_ALIVE_SECONDS, Connection
from app.engine.playing.readiness import warm_up
from app.errors import UnavailableError
from app.pacing import budget, processors
from app.server import create_app
from app.settings import Settings, usable_cores
from app.storage.database import Database
from app.storage.migrate import migrate
from app.worker.worker import Worker

DRAIN_SECONDS = 3
# macOS allows a process no more than 10,240.
OPEN_FILES = 10_000


def _prepare(settings: Settings) -> None:
    logs.configure(settings.log_level)
    budget.size, processors.count = settings.memory, settings.workers or usable_cores()
    # What was imported lives for ever, and looking through it makes every full collection slow.
    gc.freeze()
    gc.enable()
    # A full collection stops every thread, for tenths of a second when many streams are open.
    gc.set_threshold(2_000, 10, 100)
    if sys.platform != "win32":
        import resource

        # The usual 1,024, or 256 on macOS, is fewer than the streams that may be open.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


@contextmanager
def _needing_the_engine(stop: Callable[[], None]) -> Iterator[None]:
    """If it cannot be compiled, stop and then raise why. Tournaments would wait for ever."""
    faults: list[UnavailableError] = []

    def watch() -> None:
        try:
            warm_up()
            gc.freeze()
        except UnavailableError as fault:
            faults.append(fault)
            stop()

    threading.Thread(target=watch, name="engine", daemon=True).start()
    yield
    if faults:
        raise faults[0]


class Server(uvicorn.Server):
    def __init__(self, settings: Settings, host: str, port: int) -> None:
        _prepare(settings)
        self.app = create_app(settings)
        config = uvicorn.Config(
            self.app,
            host,
            port,
            loop="app.windows_loop:Loop" if sys.platform == "win32" else "auto",
            log_config=None,
            access_log=False,
            server_header=False,
            http=Connection,
            ws="none",
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=DRAIN_SECONDS + 1,
        )
        super().__init__(config)

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        with _needing_the_engine(self.stop):
            super().run(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Work that outlasts the drain is answered with a 503, where uvicorn would log errors."""
        asyncio.get_running_loop().call_later(DRAIN_SECONDS, exchanges.stop_all_work)
        await super().shutdown(sockets)

    def stop(self) -> None:
        self.handle_exit(signal.SIGTERM, None)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Ends every stream and wait at once. A stop that was asked for exits with status 0."""
        self.app.state.database.signals.closing = True
        self.force_exit, self.should_exit = self.should_exit, True


def work(settings: Settings, heartbeat_file: Path | None = None) -> None:
    _prepare(settings)
    told_to_stop = threading.Event()
    for number in HANDLED_SIGNALS:
        signal.signal(number, lambda *_: told_to_stop.set())
    database = Database(settings.url())
    migrate(database)
    worker = Worker(database, max(settings.workers, 1), heartbeat_file)
    worker.start()
    with _needing_the_engine(told_to_stop.set):
        # On Windows, Ctrl-C is noticed only between waits.
        while not told_to_stop.wait(0.2):
            pass
        worker.stop()
