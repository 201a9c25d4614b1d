"""Accepts entries."""

from typing import Any

from sqlalchemy import Connection, exists, func, insert, select

from app import limits
from app.catalogue.names import fold
from app.engine.planning import Named
from app.errors import ConflictError, ForbiddenError
from app.schemas.contests import NewEntry
from app.services.contests import boards, pseudonyms, records, vetting
from app.services.contests.records import Record, Rules
from app.services.idempotency import Mark
from app.services.people.access import Caller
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
    rules = records.rules(database, contest)
    mark, owner = (
        Mark.of(idempotency_key, request),
        {"contest_id": contest.id, "entrant_id": caller.id},
    )
    # Asked first as well, so that a refusal costs no trial.
    with database.read() as connection:
        try:
            _check_room(database, connection, contest, caller, request.name)
        except (ConflictError, ForbiddenError):
            # The request that this repeats may be what used up the quota.
            if not mark.earlier(connection, entries, **owner):
                raise
        if earlier := mark.earlier(connection, entries, **owner):
            return int(earlier)
    given = Named(name=request.name or "entry", definition=request.definition)
    named, seconds = vetting.vet(database, contest, caller, rules, given)
    vetting.try_at_full_length(rules, named.definition, contest.work_limit)
    measured = {"work_limit": contest.work_limit, "seconds": seconds}
    behaviour = vetting.behaviour(rules, named.definition)

    with database.write() as connection:
        contest = records.lock(connection, contest.id)
        if earlier := mark.earlier(connection, entries, **owner):
            return int(earlier)
        _check_room(database, connection, contest, caller, request.name)
        vetting.check_kinds(contest, named)
        name = request.name or _unchosen_name(connection, contest, caller)
        last = select(func.coalesce(func.max(entries.c.id), 0)).filter_by(contest_id=contest.id)
        own = last.with_only_columns(func.coalesce(func.max(entries.c.version), 0))
        number = connection.execute(last).scalar_one() + 1
        version = connection.execute(own.filter_by(entrant_id=caller.id)).scalar_one() + 1
        if version == 1:
            _check_size(connection, contest, rules)
        row = {"entrant_id": caller.id, "version": version, "behaviour": behaviour} | measured
        row |= columns(contest.id, number, named.model_copy(update={"name": name}))
        connection.execute(insert(entries), row | mark._asdict())
        signal(connection, queue.CONTESTS)
    return int(number)


def _check_room(
    database: Database, connection: Connection, contest: Record, caller: Caller, name: str | None
) -> None:
    contest.must_admit(connection, caller)
    contest.must_have_opened()
    contest.must_not_have_closed()
    board = boards.load(database, contest)
    if caller.id in board.disqualified:
        raise ForbiddenError(f"you have been disqualified: {board.disqualified[caller.id]}")
    if left(connection, contest, caller) == 0:
        raise ForbiddenError(f"you have used the contest's quota of {contest.quota} submissions")
    if name is not None and is_taken(connection, contest.id, caller.id, name):
        raise ConflictError(f"another entry in the contest is named {name!r}", "name")


def is_taken(connection: Connection, contest_id: str, entrant_id: str, name: str) -> bool:
    taken = exists().where(
        entries.c.contest_id == contest_id,
        _STANDING,
        entries.c.folded_name == fold(name),
        entries.c.entrant_id.is_distinct_from(entrant_id),
    )
    return bool(connection.scalar(select(taken)))


def _unchosen_name(connection: Connection, contest: Record, caller: Caller) -> str:
    """That of their last entry, unless it says who they are. Or else a pseudonym."""
    own = select(entries.c.name).filter_by(contest_id=contest.id, entrant_id=caller.id)
    name = connection.scalar(own.order_by(entries.c.id.desc()).limit(1)) or caller.name
    while fold(name) == fold(caller.name) or is_taken(connection, contest.id, caller.id, name):
        name = pseudonyms.draw()
    return name


def _check_size(connection: Connection, contest: Record, rules: Rules) -> None:
    """One more entrant must leave a final that is small enough to be played."""
    query = select(func.count(entries.c.entrant_id.distinct())).filter_by(contest_id=contest.id)
    count = connection.execute(query).scalar_one() + len(rules.house) + 1
    row, column = rules.game.views()
    matches = count * (count - 1) // (2 if row is column else 1) * rules.repetitions
    bits = (len(row.actions) - 1).bit_length() + (len(column.actions) - 1).bit_length()
    for limit, amount in (
        (limits.ENTRANTS, count),
        (limits.MATCHES, matches),
        (limits.HISTORY_BYTES, matches * rules.match_turns * bits / 8),
    ):
        if amount > limit.most:
            raise ConflictError(f"the contest is full: its final would pass {limit}")
