"""Stores games and strategies. An edit adds a version, and a tournament keeps its own copy."""

from typing import Any

from pydantic import BaseModel
from pydantic_core import from_json, to_json
from sqlalchemy import Connection, Row, Select, case, delete, exists, func, null, select

from app.catalogue.names import fold, suggestion
from app.errors import ConflictError, ForbiddenError, NotFoundError
from app.schemas.definitions import Stored
from app.services import built_ins
from app.services.access import Caller
from app.services.built_ins import Collection
from app.storage.database import Database, insert_if_new
from app.storage.tables import definitions, keys

LISTED_LENGTH = 16_000
SUGGESTED_AMONG = 5_000


def _versions(collection: Collection, whole: bool = True) -> Select[*tuple[Any, ...]]:
    text = definitions.c.definition
    brief = case((func.length(text) > LISTED_LENGTH, null()), else_=text).label("definition")
    others = (column for column in definitions.c if column is not text)
    columns = *others, text if whole else brief, keys.c.name.label("owner")
    return (
        select(*columns).join_from(definitions, keys).where(definitions.c.collection == collection)
    )


def _latest(collection: Collection, whole: bool = True) -> Select[*tuple[Any, ...]]:
    later = definitions.alias()
    same = (later.c.collection == collection) & (later.c.name == definitions.c.name)
    return _versions(collection, whole).where(
        ~exists().where(same, later.c.version > definitions.c.version)
    )


def _stored(row: Row[*tuple[Any, ...]]) -> Stored:
    return Stored(**{**row._mapping, "definition": row.definition and from_json(row.definition)})


def find(connection: Connection, collection: Collection, name: str) -> Stored | None:
    """By a stored name as it is, or else whatever its case, spacing or alias."""
    built_in = built_ins.by_fold(collection).get(fold(name))
    if "\x00" in name:
        return None
    alike = connection.execute(
        _latest(collection).where(definitions.c.folded_name == fold(name))
    ).all()
    exact = [row for row in alike if row.name == name]
    if exact or (len(alike) == 1 and not built_in):
        return _stored((exact or alike)[0])
    return built_in


def hint(connection: Connection, collection: Collection, name: str) -> str:
    query = select(definitions.c.name).filter_by(collection=collection, version=1)
    names = {fold(stored): stored for stored in connection.scalars(query.limit(SUGGESTED_AMONG))}
    names |= {alias: item.name for alias, item in built_ins.by_fold(collection).items()}
    return suggestion(name[:200], names)


def get(
    database: Database, collection: Collection, name: str, version: int | None = None
) -> Stored:
    with database.read() as connection:
        found = find(connection, collection, name)
        if found is None:
            raise NotFoundError(
                f"there is no {collection} {name!r}{hint(connection, collection, name)}"
            )
        if version is None or version == found.version:
            return found
        wanted = (definitions.c.name == found.name) & (definitions.c.version == version)
        row = connection.execute(_versions(collection).where(wanted)).first()
    if row is None:
        raise NotFoundError(f"{found.name!r} has versions 1 to {found.version}")
    return _stored(row)


def search(
    database: Database, collection: Collection, text: str, start: int, limit: int
) -> list[Stored]:
    """The stored ones by name, and then the built-in ones."""
    query = _latest(collection, whole=False)
    if text:
        in_name = definitions.c.folded_name.contains(fold(text), autoescape=True)
        query = query.where(in_name | definitions.c.description.icontains(text, autoescape=True))
    with database.read() as connection:
        page = query.order_by(definitions.c.name).offset(start).limit(limit)
        found = [_stored(row) for row in connection.execute(page)]
        stored = connection.scalar(query.with_only_columns(func.count())) or 0
    matching = [
        item
        for item in built_ins.listed(collection)
        if any(
            fold(text) in fold(part or "")
            for part in (
                item.name,
                *item.aliases,
                item.description,
                item.citation,
                item.family,
                item.kind,
            )
        )
    ]
    return (found + matching[max(start - stored, 0) :])[:limit]


def create(
    database: Database,
    caller: Caller,
    collection: Collection,
    name: str,
    definition: BaseModel,
    description: str,
) -> Stored:
    built_in = built_ins.by_fold(collection).get(fold(name))
    # Such a name would change what everyone else means by it, which is an admin's decision.
    if built_in and (caller.role != "admin" or name in built_ins.FIXED_NAMES):
        raise ConflictError(f"{name!r} names the built-in {collection} {built_in.name!r}", "name")
    with database.write() as connection:
        if not _insert(connection, collection, name, 1, caller.id, definition, description):
            raise ConflictError(
                f"there is already a {collection} {name!r}: PUT a new version", "name"
            )
    return get(database, collection, name, 1)


def add_version(
    database: Database,
    caller: Caller,
    collection: Collection,
    name: str,
    definition: BaseModel,
    description: str,
) -> Stored:
    with database.write() as connection:
        owner_id = _claim(connection, caller, collection, name)
        last = select(func.max(definitions.c.version)).filter_by(collection=collection, name=name)
        version = connection.execute(last).scalar_one() + 1
        _insert(connection, collection, name, version, owner_id, definition, description)
    return get(database, collection, name, version)


def remove(database: Database, caller: Caller, collection: Collection, name: str) -> None:
    with database.write() as connection:
        _claim(connection, caller, collection, name)
        connection.execute(delete(definitions).filter_by(collection=collection, name=name))


def _claim(connection: Connection, caller: Caller, collection: Collection, name: str) -> str:
    """Lock a stored definition that the caller may change, and give its owner."""
    first = select(definitions.c.owner_id).filter_by(collection=collection, name=name, version=1)
    owner_id: str | None = connection.scalar(first.with_for_update())
    if owner_id is None:
        if fold(name) in built_ins.by_fold(collection):
            raise ForbiddenError(f"{name!r} is built in, and cannot be changed")
        raise NotFoundError(
            f"there is no stored {collection} {name!r}{hint(connection, collection, name)}"
        )
    caller.must_control(owner_id, repr(name))
    return owner_id


def _insert(
    connection: Connection,
    collection: Collection,
    name: str,
    version: int,
    owner_id: str,
    definition: BaseModel,
    description: str,
) -> bool:
    fields = built_ins.written(definition)
    return insert_if_new(
        connection,
        definitions,
        collection=collection,
        name=name,
        version=version,
        folded_name=fold(name),
        owner_id=owner_id,
        kind=fields["kind"],
        description=description,
        definition=to_json(fields).decode(),
    )
