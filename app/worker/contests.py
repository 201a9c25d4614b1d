"""The threads that move contests on."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from sqlalchemy.exc import SQLAlchemyError

from app.errors import NotFoundError
from app.pacing import GoneError
from app.services.contests import rounds
from app.services.jobs.batches import contest_task
from app.storage import queue
from app.storage.database import OUTAGES, Database

log = logging.getLogger(__name__)

# How soon a deadline, or the work of another process, is noticed.
POLL_SECONDS = 0.2
MOST_AT_ONCE = 16


@contextmanager
def moving_contests_on(database: Database) -> Iterator[None]:
    woken, stopping = threading.Event(), threading.Event()
    moving: set[str] = set()

    def move(contest_id: str) -> None:
        """Each has a thread and takes its turn, so that a large contest delays no other."""
        try:
            with closing(task := contest_task(contest_id, stopping)), task.running():
                has_moved = _advance(database, contest_id)
        except GoneError:
            has_moved = False
        except SQLAlchemyError as error:
            log.warning("a contest will be moved on later: %s", error)
            has_moved = False
        finally:
            moving.discard(contest_id)
        if has_moved:
            woken.set()

    def run() -> None:
        with ThreadPoolExecutor(MOST_AT_ONCE, "contest") as threads:
            while not stopping.is_set():
                woken.clear()
                # Read first, or a step that ends meanwhile would be taken again.
                busy = set(moving)
                try:
                    due = set(rounds.due(database)) - busy
                except SQLAlchemyError as error:
                    log.warning("contests will be moved on later: %s", error)
                    due = set()
                moving.update(due)
                for contest_id in due:
                    threads.submit(move, contest_id)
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
    except OUTAGES:
        raise
    except NotFoundError:
        # It was deleted, or another process took the step and cleared away what it had used.
        return False
    except Exception as error:
        log.exception("contest %s could not be moved on", contest_id)
        rounds.postpone(database, contest_id, f"{type(error).__name__}: {error}")
        return False
    return True
