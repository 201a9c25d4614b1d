"""Stops the round in play, for a change after which it would be of no use."""

from sqlalchemy import Connection

from app.services.contests import records
from app.services.contests.records import Record
from app.services.jobs import queueing
from app.storage import queue
from app.storage.database import Database, signal


def drop(database: Database, connection: Connection, contest: Record) -> None:
    """The contest must be locked. Its next round is worked out afresh."""
    if contest.round_id:
        queueing.end(database, connection, contest.round_id, "cancelled")
        records.change(connection, contest.id, round_id=None)


def outdate(database: Database, connection: Connection, contest: Record) -> None:
    """Also have all of the board's matches played again."""
    drop(database, connection, contest)
    records.change(connection, contest.id, engine=None)
    signal(connection, queue.STEWARD)
