"""Runs a batch so that nothing it does can hang its tournament or keep killing workers."""

import logging
import multiprocessing
import threading

from sqlalchemy import select, update

from app.services.jobs.batches import AbandonedError, Attempt
from app.services.jobs.queueing import end
from app.storage.database import OUTAGES, Database
from app.storage.tables import batches

log = logging.getLogger(__name__)

MOST_FAILURES = 3
# A batch whose workers have died this often may be what kills them.
MOST_DEATHS = 2

_children = threading.Semaphore(2)


def run(database: Database, tournament_id: str, number: int, stopping: threading.Event) -> None:
    """A batch that this leaves undone is queued again by the upkeep."""
    deaths = select(batches.c.deaths)
    with database.read() as connection:
        count = connection.scalar(deaths.filter_by(tournament_id=tournament_id, number=number))
    if (count or 0) < MOST_DEATHS:
        _run_here(database, tournament_id, number, stopping)
    else:
        with _children:
            _run_apart(database, tournament_id, number, stopping)


def _run_here(
    database: Database, tournament_id: str, number: int, stopping: threading.Event
) -> None:
    try:
        Attempt(database, tournament_id, number, stopping).run()
    except AbandonedError:
        pass
    except OUTAGES as outage:
        log.warning("batch %s of %s will be tried again: %s", number, tournament_id, outage)
    except Exception as error:
        log.exception("batch %s of %s failed", number, tournament_id)
        _record_failure(database, tournament_id, number, f"{type(error).__name__}: {error}")


def _child(url: str, tournament_id: str, number: int) -> None:
    _run_here(Database(url), tournament_id, number, threading.Event())


def _run_apart(
    database: Database, tournament_id: str, number: int, stopping: threading.Event
) -> None:
    """In a process of its own, whose death accuses this batch and no other."""
    arguments = database.secret_url, tournament_id, number
    child = multiprocessing.get_context("spawn").Process(target=_child, args=arguments, daemon=True)
    child.start()
    while child.is_alive():
        if stopping.wait(0.05):
            child.kill()
    if child.exitcode and not stopping.is_set():
        reason = f"it ended the process that played it, with exit status {child.exitcode}"
        _record_failure(database, tournament_id, number, reason)


def _record_failure(database: Database, tournament_id: str, number: int, reason: str) -> None:
    with database.write() as connection:
        batch = update(batches).filter_by(tournament_id=tournament_id, number=number)
        counted = batch.values(failures=batches.c.failures + 1).returning(batches.c.failures)
        failures = connection.scalar(counted) or 0
    if failures >= MOST_FAILURES:
        with database.write() as connection:
            cause = f"batch {number} failed {failures} times: {reason[:1000]}".replace("\x00", "")
            end(database, connection, tournament_id, "failed", cause)
