"""Hands batches to DBOS, a few at a time, so that an account's tournaments take turns.

An account is an owner, or a contest. Each has its own places in every worker, so none waits in
the queue for another, and `app.pacing` shares the processors between them.
"""

import secrets

from dbos import EnqueueOptions, WorkflowSerializationFormat
from sqlalchemy import Connection, exists, func, select, update

from app.storage.database import Database, signal
from app.storage.tables import batches, keys, tournaments, workers

WORKFLOW = "play_batch"
# DBOS would otherwise hash the code, and an upgrade would strand the work that was queued.
APPLICATION_VERSION = "1"
UNFINISHED = ("queued", "running")
# The topic that says a contest may have a step to take.
CONTESTS = "contests"

# Each lane has its own places, so no batch waits behind one of a slower lane.
QUICK, REGULAR, LONG = LANES = ("quick", "regular", "long")
QUICK_TOURNAMENT_SECONDS, LONG_BATCH_SECONDS = 0.1, 1.0

ACCOUNT = func.coalesce(tournaments.c.contest_id, tournaments.c.owner_id)


def lane_of(batch_seconds: float, tournament_seconds: float) -> str:
    if tournament_seconds <= QUICK_TOURNAMENT_SECONDS:
        return QUICK
    return LONG if batch_seconds > LONG_BATCH_SECONDS else REGULAR


def fleet(connection: Connection) -> tuple[int, int]:
    """The number of workers, and how many of an account's batches in a lane each runs at once.

    DBOS has one such figure for all, so it suits the largest. The batch beyond its threads keeps
    the cores busy while another is being stored.
    """
    count, threads = connection.execute(select(func.count(), func.max(workers.c.threads))).one()
    return max(count, 1), (threads or 1) + 1


def lock_owner(connection: Connection, owner_id: str) -> None:
    """Every change to an owner's tournaments takes this lock first, so that none deadlock."""
    connection.execute(select(keys.c.id).filter_by(id=owner_id).with_for_update(key_share=True))


def refill(database: Database, connection: Connection, account: str, lane: str) -> None:
    """Bring its batches in a lane up to what the fleet can run. Its owner must be locked."""
    active = tournaments.c.status.in_(UNFINISHED) & (account == ACCOUNT)
    in_lane = (batches.c.tournament_id == tournaments.c.id) & (batches.c.lane == lane)
    waiting = batches.c.state == "waiting"
    count, concurrency = fleet(connection)
    queued = select(func.count()).where(active, in_lane, batches.c.state == "queued")
    room = count * concurrency - (connection.scalar(queued) or 0)
    while room > 0:
        # The tournament that has had the least goes next, so a new one starts at once.
        candidates = select(tournaments.c.id).where(active, exists().where(in_lane, waiting))
        order = tournaments.c.batches_sent, tournaments.c.id
        chosen = connection.scalars(candidates.order_by(*order).limit(room)).all()
        if not chosen:
            return
        for tournament_id in chosen:
            query = select(batches.c.number).filter_by(tournament_id=tournament_id, lane=lane)
            share = (
                query.where(waiting).order_by(batches.c.number).limit(max(room // len(chosen), 1))
            )
            numbers = connection.scalars(share).all()
            for number in numbers:
                _enqueue(database, connection, account, tournament_id, number, lane)
            sent = tournaments.c.batches_sent + len(numbers)
            connection.execute(
                update(tournaments).filter_by(id=tournament_id).values(batches_sent=sent)
            )
            room -= len(numbers)
        signal(connection, lane)


def _enqueue(
    database: Database,
    connection: Connection,
    account: str,
    tournament_id: str,
    number: int,
    lane: str,
) -> None:
    workflow_id = f"{tournament_id}-{number}-{secrets.token_hex(4)}"
    batch = update(batches).filter_by(tournament_id=tournament_id, number=number)
    connection.execute(batch.values(state="queued", workflow_id=workflow_id))
    options = EnqueueOptions(
        workflow_name=WORKFLOW,
        queue_name=lane,
        queue_partition_key=account,
        workflow_id=workflow_id,
        app_version=APPLICATION_VERSION,
        serialization_type=WorkflowSerializationFormat.PORTABLE,
    )
    database.jobs.enqueue_in_transaction(connection, options, tournament_id, number, lane)
