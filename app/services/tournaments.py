"""Creates, lists, cancels and deletes tournaments."""

import secrets
from typing import Any

from pydantic_core import from_json
from sqlalchemy import Connection, Row, delete, func, select

from app import limits
from app.engine.setup import Setup
from app.errors import ConflictError, InvalidError, NotFoundError, TooManyError, at
from app.schemas.tournaments import NewTournament, Progress, Status, Tournament
from app.services import references
from app.services.access import Caller, digest
from app.services.queueing import Plan, end, enqueue, plan
from app.storage import queue
from app.storage.database import Database
from app.storage.tables import batches, keys, tournaments


def create(
    database: Database, caller: Caller, request: NewTournament, idempotency_key: str | None = None
) -> Tournament:
    once = {}
    if idempotency_key:
        once = {
            "idempotency_key": idempotency_key,
            "request_digest": digest(request.model_dump_json()),
        }
        with database.read() as connection:
            if earlier := _earlier(connection, caller, **once):
                return earlier
    planned = plan(*_resolved(database, request), request.name)
    planned.schedule.try_out_programs()
    with database.write() as connection:
        queue.lock_owner(connection, caller.id)
        # Its twin may have been stored while this one was being planned.
        if once and (earlier := _earlier(connection, caller, **once)):
            return earlier
        _check_backlog(connection, caller, planned)
        return _read(connection, enqueue(database, connection, planned, caller.id, **once))


def _resolved(database: Database, request: NewTournament) -> tuple[Setup, str]:
    """The request with nothing left to look up or to draw, and its game's name."""
    fields = dict(request)
    del fields["name"]
    game_name, fields["game"] = references.game(database, request.game)
    resolver = references.resolver(database)
    for roster in ("players", "opponents"):
        with at(roster):
            fields[roster] = fields[roster] and resolver.roster(fields[roster])
    if request.seed is None:
        # Below 2⁵³, so that JavaScript reads it exactly.
        fields["seed"] = secrets.randbits(53)
    return Setup(**fields), game_name


def _earlier(
    connection: Connection, caller: Caller, idempotency_key: str, request_digest: str
) -> Tournament | None:
    same = (tournaments.c.owner_id == caller.id) & (
        tournaments.c.idempotency_key == idempotency_key
    )
    row = connection.execute(_PUBLIC.where(same)).first()
    if row and row.request_digest != request_digest:
        raise InvalidError("it was used before, for a different request", "Idempotency-Key")
    return _resource(row) if row else None


def _check_backlog(connection: Connection, caller: Caller, planned: Plan) -> None:
    if caller.role == "admin":
        return
    query = select(func.count(), func.coalesce(func.sum(tournaments.c.seconds), 0.0))
    query = query.where(
        tournaments.c.status.in_(queue.UNFINISHED), tournaments.c.owner_id == caller.id
    )
    count, seconds = connection.execute(query).one()
    limits.QUEUED_TOURNAMENTS.check(count + 1, error=TooManyError)
    limits.QUEUED_SECONDS.check(seconds + planned.seconds, error=TooManyError)


_IN_PLAY = (
    select(func.coalesce(func.sum(batches.c.turns_done), 0))
    .where(batches.c.tournament_id == tournaments.c.id, batches.c.state == "queued")
    .scalar_subquery()
)
_PUBLIC = (
    select(tournaments, keys.c.name.label("owner"), _IN_PLAY.label("turns_in_play"))
    .join(keys)
    .where(tournaments.c.contest_id.is_(None))
)


def _resource(row: Row[*tuple[Any, ...]]) -> Tournament:
    progress = Progress(done=row.turns_done + row.turns_in_play, total=row.turns_total)
    return Tournament(**from_json(row.summary), **row._mapping, progress=progress)


def _row(connection: Connection, tournament_id: str) -> Row[*tuple[Any, ...]]:
    row = connection.execute(_PUBLIC.where(tournaments.c.id == tournament_id)).first()
    if row is None:
        raise NotFoundError(f"there is no tournament {tournament_id!r}")
    return row


def _read(connection: Connection, tournament_id: str) -> Tournament:
    return _resource(_row(connection, tournament_id))


def get(database: Database, tournament_id: str) -> Tournament:
    with database.read() as connection:
        return _read(connection, tournament_id)


def recent(
    database: Database, status: Status | None, before: str | None, limit: int
) -> list[Tournament]:
    """Newest first."""
    query = _PUBLIC.order_by(tournaments.c.id.desc()).limit(limit)
    if status:
        query = query.where(tournaments.c.status == status)
    if before:
        query = query.where(tournaments.c.id < before)
    with database.read() as connection:
        return [_resource(row) for row in connection.execute(query)]


def cancel(database: Database, caller: Caller, tournament_id: str) -> Tournament:
    with database.write() as connection:
        caller.must_control(_row(connection, tournament_id).owner_id, "this tournament")
        end(database, connection, tournament_id, "cancelled")
        tournament = _read(connection, tournament_id)
    if tournament.status != "cancelled":
        raise ConflictError(f"the tournament has already {tournament.status}")
    return tournament


def remove(database: Database, caller: Caller, tournament_id: str) -> None:
    with database.write() as connection:
        caller.must_control(_row(connection, tournament_id).owner_id, "this tournament")
        end(database, connection, tournament_id, "cancelled")
        connection.execute(delete(tournaments).filter_by(id=tournament_id))
    database.give_back_space()
