"""Stores games and strategies. An edit adds a version, and a tournament keeps its own copy."""

from typing import Any

from pydantic_core import to_json
from sqlalchemy import Connection, delete, select, update
from sqlalchemy.exc import IntegrityError

from app.catalogue.names import fold
from app.engine.games import Matrix
from app.engine.planning import Named
from app.errors import ConflictError, ForbiddenError, InvalidError, NotFoundError
from app.schemas.definitions import GameVersion, Stored, StrategyVersion
from app.services.definitions import built_ins, finding, references
from app.services.definitions.built_ins import Collection
from app.services.people import keys
from app.services.people.access import Caller
from app.storage import quota, tables
from app.storage.database import Database, insert_if_new

Request = GameVersion | StrategyVersion


def create(
    database: Database, caller: Caller, collection: Collection, name: str, request: Request
) -> Stored:
    built_in = built_ins.by_fold(collection).get(fold(name))
    # Such a name would hide what the manual means by it, which is an admin's decision.
    if built_in and (caller.role != "admin" or name in built_ins.FIXED_NAMES):
        raise ConflictError(f"{name!r} names the built-in {collection} {built_in.name!r}", "name")
    key = {"collection": collection, "owner_id": caller.id, "name": name}
    row = key | _columns(database, caller, name, request) | {"description": request.description}
    with database.write() as connection:
        if not insert_if_new(connection, tables.definitions, **row, version=1):
            raise ConflictError(f"you have a {collection} {name!r}: PUT a new version", "name")
        _charge(connection, caller, row)
        return _set_public(connection, caller, key, request.public or None)


def add_version(
    database: Database,
    caller: Caller,
    collection: Collection,
    name: str,
    owner_id: str | None,
    request: Request,
) -> Stored:
    if request.name not in (None, name):
        raise InvalidError(f"a new version keeps the name {name!r}", "name")
    key, earlier = _claim(database, caller, collection, name, owner_id)
    given = request.model_fields_set
    owner = caller if caller.id == key["owner_id"] else caller.as_owner(key["owner_id"])
    changes = _columns(database, owner, name, request, earlier)
    changes |= request.model_dump(include=given & {"description"})
    with database.write() as connection:
        versions = _lock(connection, key)
        last = connection.execute(versions.order_by(tables.definitions.c.version.desc()).limit(1))
        row = {**last.one()._mapping, **changes, "created_at": tables.now()}
        insert_if_new(connection, tables.definitions, **row | {"version": row["version"] + 1})
        _charge(connection, caller, row)
        return _set_public(connection, caller, key, request.public if "public" in given else None)


def _charge(connection: Connection, caller: Caller, row: dict[str, Any]) -> None:
    size = sum(len(row.get(column) or "") for column in ("definition", "description", "game"))
    quota.charge(connection, row["owner_id"], caller.quota, size)


def publish(
    database: Database,
    caller: Caller,
    collection: Collection,
    name: str,
    owner_id: str | None,
    public: bool,
) -> Stored:
    key, _ = _claim(database, caller, collection, name, owner_id)
    with database.write() as connection:
        _lock(connection, key)
        return _set_public(connection, caller, key, public)


def remove(
    database: Database, caller: Caller, collection: Collection, name: str, owner_id: str | None
) -> None:
    key, _ = _claim(database, caller, collection, name, owner_id)
    with database.write() as connection:
        _lock(connection, key)
        connection.execute(delete(tables.definitions).filter_by(**key))


def _columns(
    database: Database, owner: Caller, name: str, request: Request, earlier: Stored | None = None
) -> dict[str, Any]:
    """Those that a request decides. A strategy that could not play is refused."""
    fields = built_ins.written(request.definition)
    columns = {"folded_name": fold(name), "kind": fields["kind"], "definition": _json(fields)}
    if isinstance(request, StrategyVersion):
        game_name, game = None, request.game
        if isinstance(game, str):
            game_name, game = references.game(database, owner, game)
        elif earlier and "game" not in request.model_fields_set:
            game_name, game = earlier.game, references.made_for(database, earlier)
        named = Named(name=name, definition=request.definition)
        columns["experts"] = _json(references.check_strategy(database, owner, named, game))
        columns["game_name"] = game_name
        columns["game"] = _json(game) if isinstance(game, Matrix) else None
    return columns


def _json(value: object) -> str:
    return to_json(value).decode()


def _claim(
    database: Database, caller: Caller, collection: Collection, name: str, owner_id: str | None
) -> tuple[dict[str, Any], Stored]:
    """The key of the rows that the caller means and may change, and their latest version."""
    found = finding.get(database, caller, collection, name, owner_id=owner_id)
    if found.owner_id is None:
        raise ForbiddenError(f"{name!r} is built in, and cannot be changed")
    if found.name != name:
        raise NotFoundError(f"there is no {collection} {name!r}; did you mean {found.name!r}?")
    caller.must_control(found.owner_id, repr(name))
    return {"collection": collection, "owner_id": found.owner_id, "name": name}, found


def _lock(connection: Connection, key: dict[str, Any]) -> finding.Query:
    """Gives the query for its versions."""
    first = select(tables.definitions.c.name).filter_by(**key, version=1)
    if connection.scalar(first.with_for_update()) is None:
        raise NotFoundError(f"{key['name']!r} has been deleted")
    return select(tables.definitions).filter_by(**key)


def _set_public(
    connection: Connection, caller: Caller, key: dict[str, Any], public: bool | None
) -> Stored:
    """With None, it stays as it is. Gives the latest version."""
    if public:
        keys.must_organise(caller, f"publish a {key['collection']}")
    if public is not None:
        try:
            connection.execute(update(tables.definitions).filter_by(**key).values(public=public))
        except IntegrityError:
            cause = f"another owner has published a {key['collection']} {key['name']!r}"
            raise ConflictError(cause, "name") from None
    stored = finding.exactly(connection, caller, **key)
    assert stored is not None
    if stored.public and key["collection"] == "strategy":
        for name, expert in finding.column_of(connection, stored, "experts").items():
            if finding.exactly(connection, None, "strategy", *expert) is None:
                raise ConflictError(f"its expert {name!r} is not public: publish that first")
    return stored
