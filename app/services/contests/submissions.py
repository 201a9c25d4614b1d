"""Accepts entries."""

from typing import Any

from sqlalchemy import Connection, exists, func, insert, select

from app import limits
from app.catalogue.names import fold
from app.engine.kinds import Named
from app.errors import ConflictError, ForbiddenError, InvalidError
from app.schemas.contests import NewEntry
from app.services.access import Caller, digest
from app.services.contests import boards, records, vetting
from app.services.contests.boards import Board
from app.services.contests.records import Record, Rules
from app.storage import queue
from app.storage.contest_tables import entries
from app.storage.database import Database, signal

_STANDING = entries.c.status.in_(("queued", "active"))


def columns(contest_id: str, number: int, named: Named) -> dict[str, Any]:
    return {
        "contest_id": contest_id,
        "id": number,
        "name": named.name,
        "folded_name": fold(named.name),
        "strategy": named.model_dump_json(),
    }


def left(connection: Connection, contest: Record, caller: Caller) -> int | None:
    """The quota is a count of rows, so it cannot be charged twice or for a refusal."""
    if contest.quota is None:
        return None
    query = select(func.count()).select_from(entries).where(entries.c.status != "unplayable")
    used = connection.scalar(query.filter_by(contest_id=contest.id, entrant_id=caller.id))
    return max(contest.quota - (used or 0), 0)


def submit(
    database: Database,
    contest: Record,
    caller: Caller,
    request: NewEntry,
    idempotency_key: str | None = None,
) -> int:
    """The entry's id. It is accepted at the moment it is stored, after its checks."""
    # The request may have waited for its turn.
    contest = records.latest(database, contest.id)
    rules, board = records.rules(database, contest.id), boards.load(database, contest)
    repeat = {
        "idempotency_key": idempotency_key or None,
        "request_digest": digest(request.model_dump_json()),
    }
    # Asked first as well, so that a refusal costs no trial.
    with database.read() as connection:
        try:
            _check_room(connection, contest, board, caller, request.name)
        except (ConflictError, ForbiddenError):
            # The request that this repeats may be what used up the quota.
            if earlier := _repeated(connection, contest, caller, **repeat):
                return earlier
            raise
        if earlier := _repeated(connection, contest, caller, **repeat):
            return earlier
    given = Named(name=request.name, definition=request.definition)
    named = vetting.vet(database, contest, rules, given)
    behaviour = vetting.behaviour(rules, named.definition)

    with database.write() as connection:
        contest = records.lock(connection, contest.id)
        if earlier := _repeated(connection, contest, caller, **repeat):
            return earlier
        _check_room(connection, contest, board, caller, request.name)
        last = select(func.coalesce(func.max(entries.c.id), 0)).filter_by(contest_id=contest.id)
        own = last.with_only_columns(func.coalesce(func.max(entries.c.version), 0))
        number = connection.execute(last).scalar_one() + 1
        version = connection.execute(own.filter_by(entrant_id=caller.id)).scalar_one() + 1
        if version == 1:
            _check_size(connection, contest, rules)
        row = {"entrant_id": caller.id, "version": version, "behaviour": behaviour}
        connection.execute(insert(entries), columns(contest.id, number, named) | row | repeat)
        signal(connection, queue.STEWARD)
    return int(number)


def _repeated(
    connection: Connection,
    contest: Record,
    caller: Caller,
    idempotency_key: str | None,
    request_digest: str | None,
) -> int | None:
    if idempotency_key is None:
        return None
    query = select(entries.c.id, entries.c.request_digest).filter_by(
        contest_id=contest.id, entrant_id=caller.id, idempotency_key=idempotency_key
    )
    earlier = connection.execute(query).first()
    if earlier and earlier.request_digest != request_digest:
        raise InvalidError("it was used before, for a different request", "Idempotency-Key")
    return earlier.id if earlier else None


def _check_room(
    connection: Connection, contest: Record, board: Board, caller: Caller, name: str
) -> None:
    contest.must_admit(connection, caller)
    contest.must_have_opened()
    contest.must_not_have_closed()
    if caller.id in board.disqualified:
        raise ForbiddenError(f"you have been disqualified: {board.disqualified[caller.id]}")
    if left(connection, contest, caller) == 0:
        raise ForbiddenError(f"you have used the contest's quota of {contest.quota} submissions")
    taken = exists().where(
        entries.c.contest_id == contest.id,
        _STANDING,
        entries.c.folded_name == fold(name),
        entries.c.entrant_id.is_distinct_from(caller.id),
    )
    if connection.scalar(select(taken)):
        raise ConflictError(f"another entry in the contest is named {name!r}", "name")


def _check_size(connection: Connection, contest: Record, rules: Rules) -> None:
    """One more entrant must leave a final that is small enough to be played."""
    query = select(func.count(entries.c.entrant_id.distinct())).filter_by(contest_id=contest.id)
    count = connection.execute(query).scalar_one() + len(rules.house) + 1
    row, column = rules.game.roles()
    matches = count * (count - 1) // (2 if row is column else 1) * rules.repetitions
    bits = (len(row.actions) - 1).bit_length() + (len(column.actions) - 1).bit_length()
    for limit, amount in (
        (limits.ENTRANTS, count),
        (limits.MATCHES, matches),
        (limits.HISTORY_BYTES, matches * rules.match_turns * bits / 8),
    ):
        if amount > limit.most:
            raise ConflictError(f"the contest is full: its final would pass {limit}")
