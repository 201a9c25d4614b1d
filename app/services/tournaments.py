"""Creates, lists, cancels and deletes tournaments."""

from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json
from sqlalchemy import Connection, Row, delete, func, select, update

from app import limits
from app.engine.planning import Setup, seed_or_drawn
from app.errors import ConflictError, ForbiddenError, NotFoundError, TooManyError, at
from app.schemas.tournaments import NewTournament, Progress, Status, Tournament
from app.services.definitions import references
from app.services.idempotency import Mark
from app.services.jobs.queueing import Plan, end, enqueue, plan
from app.services.people.access import Caller, controls, listed_for
from app.services.withheld import WITHHELD, WithheldResults
from app.storage import documents, queue, quota
from app.storage.database import Database
from app.storage.results import StoredResults
from app.storage.tables import batches, keys, tournaments


@dataclass(frozen=True)
class Record:
    """A tournament as its owner sees it. Its id is all that it takes to read scores and moves."""

    whole: Tournament
    owner_id: str

    def is_open_to(self, viewer: Caller | None) -> bool:
        """Whether they also see its owner, its seed, its definitions, and what went wrong."""
        return self.whole.public or controls(viewer, self.owner_id)

    def must_be_open_to(self, viewer: Caller | None, what: str) -> None:
        if not self.is_open_to(viewer):
            raise ForbiddenError(f"the tournament is not public, so only its owner sees {what}")

    def seen_by(self, viewer: Caller | None) -> Tournament:
        if self.is_open_to(viewer):
            return self.whole
        hidden = {"owner": None, "seed": None, "error": self.whole.error and WITHHELD}
        return self.whole.model_copy(update=hidden)


def create(
    database: Database, caller: Caller, request: NewTournament, idempotency_key: str | None = None
) -> Tournament:
    mark = Mark.of(idempotency_key, request)
    if idempotency_key:
        with database.read() as connection:
            if earlier := mark.earlier(connection, tournaments, owner_id=caller.id):
                return _find(connection, earlier).whole
    planned = plan(*_resolved(database, caller, request), request.name, try_out=True)
    with database.write() as connection:
        queue.lock_owner(connection, caller.id)
        # Its twin may have been stored while this one was being planned.
        if earlier := mark.earlier(connection, tournaments, owner_id=caller.id):
            return _find(connection, earlier).whole
        _check_backlog(connection, caller, planned)
        columns = {"public": request.public, "quota": caller.quota, **mark._asdict()}
        enqueue(database, connection, planned, caller.id, **columns)
        size = sum(map(len, planned.documents.values()))
        quota.charge(connection, caller.id, caller.quota, size)
        return _find(connection, planned.id).whole


def _resolved(database: Database, caller: Caller, request: NewTournament) -> tuple[Setup, str]:
    """The request with nothing left to look up or to draw, and its game's name."""
    fields = dict(request)
    del fields["name"], fields["public"]
    game_name, fields["game"] = references.game(database, caller, request.game)
    resolver = references.resolver(database, caller)
    for roster in ("players", "opponents"):
        with at(roster):
            fields[roster] = fields[roster] and resolver.roster(fields[roster])
    fields["seed"] = seed_or_drawn(request.seed)
    return Setup(**fields), game_name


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
_RECORDS = (
    select(tournaments, keys.c.name.label("owner"), _IN_PLAY.label("turns_in_play"))
    .join(keys)
    .where(tournaments.c.contest_id.is_(None))
)


def _record(row: Row[*tuple[Any, ...]]) -> Record:
    progress = Progress(done=row.turns_done + row.turns_in_play, total=row.turns_total)
    whole = Tournament(**from_json(row.summary), **row._mapping, progress=progress)
    return Record(whole, row.owner_id)


def _find(connection: Connection, tournament_id: str) -> Record:
    row = connection.execute(_RECORDS.where(tournaments.c.id == tournament_id)).first()
    if row is None:
        raise NotFoundError(f"there is no tournament {tournament_id!r}")
    return _record(row)


def find(database: Database, tournament_id: str) -> Record:
    with database.read() as connection:
        return _find(connection, tournament_id)


def get(database: Database, viewer: Caller | None, tournament_id: str) -> Tournament:
    return find(database, tournament_id).seen_by(viewer)


def results(database: Database, viewer: Caller | None, tournament_id: str) -> StoredResults:
    record = find(database, tournament_id)
    if (status := record.whole.status) != "finished":
        raise ConflictError(f"there are no results: the tournament's status is {status!r}")
    return (StoredResults if record.is_open_to(viewer) else WithheldResults)(
        database, tournament_id
    )


def manifest(database: Database, viewer: Caller | None, tournament_id: str) -> NewTournament:
    """The request that plays it again, with the seed and every definition inline."""
    record = find(database, tournament_id)
    record.must_be_open_to(viewer, "its manifest")
    setup = documents.load(database, tournament_id, "setup")[0]
    fields = setup.keys() & NewTournament.model_fields.keys()
    return NewTournament(name=record.whole.name, **{field: setup[field] for field in fields})


def recent(
    database: Database,
    viewer: Caller | None,
    limit: int,
    *,
    status: Status | None = None,
    before: str | None = None,
    mine: bool = False,
) -> list[Tournament]:
    """Newest first."""
    query = _RECORDS.where(listed_for(viewer, tournaments))
    if status:
        query = query.where(tournaments.c.status == status)
    if before:
        query = query.where(tournaments.c.id < before)
    if mine:
        query = query.where(tournaments.c.owner_id == (viewer and viewer.id))
    rows = database.rows(query.order_by(tournaments.c.id.desc()).limit(limit))
    return [_record(row).seen_by(viewer) for row in rows]


def _claim(connection: Connection, caller: Caller, tournament_id: str) -> None:
    caller.must_control(_find(connection, tournament_id).owner_id, "this tournament")


def publish(database: Database, caller: Caller, tournament_id: str, public: bool) -> Tournament:
    with database.write() as connection:
        _claim(connection, caller, tournament_id)
        connection.execute(update(tournaments).filter_by(id=tournament_id).values(public=public))
        return _find(connection, tournament_id).whole


def cancel(database: Database, caller: Caller, tournament_id: str) -> Tournament:
    with database.write() as connection:
        _claim(connection, caller, tournament_id)
        end(database, connection, tournament_id, "cancelled")
        tournament = _find(connection, tournament_id).whole
    if tournament.status != "cancelled":
        raise ConflictError(f"the tournament has already {tournament.status}")
    return tournament


def remove(database: Database, caller: Caller, tournament_id: str) -> None:
    with database.write() as connection:
        _claim(connection, caller, tournament_id)
        end(database, connection, tournament_id, "cancelled")
        connection.execute(delete(tournaments).filter_by(id=tournament_id))
    database.give_back_space()
