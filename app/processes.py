"""Runs the server, or a worker alone, until it is told to stop."""

import logging
import signal
import threading
from types import FrameType

import uvicorn

from app.server import create_app
from app.settings import Settings
from app.storage.database import Database
from app.storage.migrate import migrate
from app.worker.worker import Worker

DRAIN_SECONDS = 3


class Server(uvicorn.Server):
    def __init__(self, settings: Settings, host: str, port: int) -> None:
        logging.basicConfig(level=settings.log_level.upper())
        self.app = create_app(settings)
        super().__init__(
            uvicorn.Config(
                self.app, host, port, log_config=None, timeout_graceful_shutdown=DRAIN_SECONDS
            )
        )

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.app.state.database.signals.closing = True
        super().handle_exit(sig, frame)


def work(settings: Settings) -> None:
    logging.basicConfig(level=settings.log_level.upper())
    database = Database(settings.url())
    migrate(database)
    worker, told_to_stop = Worker(database, max(settings.workers, 1)), threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: told_to_stop.set())
    worker.start()
    told_to_stop.wait()
    worker.stop()
