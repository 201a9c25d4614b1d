"""The thread that moves contests on."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import SQLAlchemyError

from app.errors import NotFoundError
from app.services.contests import rounds
from app.storage import queue
from app.storage.database import Database

log = logging.getLogger(__name__)

# How soon a deadline, or the work of another process, is noticed.
POLL_SECONDS = 0.2


@contextmanager
def moving_contests_on(database: Database) -> Iterator[None]:
    woken, stopping = threading.Event(), threading.Event()

    def run() -> None:
        while not stopping.is_set():
            woken.clear()
            try:
                moved = [_advance(database, contest_id) for contest_id in rounds.due(database)]
            except SQLAlchemyError as error:
                log.warning("contests will be moved on later: %s", error)
                moved = []
            if not any(moved):
                woken.wait(POLL_SECONDS)

    thread = threading.Thread(target=run, name="contests", daemon=True)
    with database.signals.listening(queue.CONTESTS, woken.set):
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            woken.set()
            thread.join(timeout=2)


def _advance(database: Database, contest_id: str) -> bool:
    try:
        rounds.advance(database, contest_id)
    except SQLAlchemyError:
        raise
    except NotFoundError:
        # It was deleted, or another process took the step and cleared away what it had used.
        return False
    except Exception as error:
        log.exception("contest %s could not be moved on", contest_id)
        rounds.postpone(database, contest_id, f"{type(error).__name__}: {error}")
        return False
    return True
