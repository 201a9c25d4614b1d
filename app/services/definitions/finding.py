"""Finds stored games and strategies, among those that a person may see."""

from typing import Any

from pydantic_core import from_json
from sqlalchemy import ColumnElement, Connection, Row, Select, case, exists, func, null, select

from app.catalogue.names import fold, suggestion
from app.errors import InvalidError, NotFoundError
from app.formats import json_text
from app.pacing import Holding
from app.schemas.definitions import Stored
from app.services.definitions import built_ins
from app.services.definitions.built_ins import Collection
from app.services.people.access import Caller, listed_for
from app.storage.database import Database
from app.storage.tables import definitions, keys

BYTES_A_CHARACTER = 16
LISTED_LENGTH = 16_000
SUGGESTED_AMONG = 5_000

Query = Select[*tuple[Any, ...]]


def _versions(viewer: Caller | None, collection: Collection, whole: bool = True) -> Query:
    stored = definitions.c
    brief = case((func.length(stored.definition) > LISTED_LENGTH, null()), else_=stored.definition)
    about = ["name", "owner_id", "version", "kind", "description", "public", "created_at"]
    return (
        select(
            *(stored[name] for name in about),
            (stored.definition if whole else brief).label("definition"),
            stored.game_name.label("game"),
            keys.c.name.label("owner"),
        )
        .join_from(definitions, keys)
        .where(stored.collection == collection, listed_for(viewer, definitions))
    )


def _latest(query: Query) -> Query:
    later = definitions.alias()
    same = (later.c[name] == definitions.c[name] for name in ("collection", "owner_id", "name"))
    return query.where(~exists().where(*same, later.c.version > definitions.c.version))


def _stored(row: Row[*tuple[Any, ...]]) -> Stored:
    return Stored(**{**row._mapping, "definition": row.definition and _parsed(row.definition)})


def _parsed(definition: str) -> Any:
    if len(definition) <= LISTED_LENGTH:
        return from_json(definition)
    # For the rest of the request, and with the model that may be made of it.
    Holding(BYTES_A_CHARACTER * len(definition))
    return json_text.parse(definition)


def exactly(
    connection: Connection,
    viewer: Caller | None,
    collection: Collection,
    owner_id: str,
    name: str,
    *conditions: ColumnElement[bool],
) -> Stored | None:
    """The latest version that meets the conditions."""
    query = _versions(viewer, collection).where(
        definitions.c.owner_id == owner_id, definitions.c.name == name, *conditions
    )
    row = connection.execute(query.order_by(definitions.c.version.desc()).limit(1)).first()
    return None if row is None else _stored(row)


def column_of(connection: Connection, strategy: Stored, column: str) -> Any:
    """What is kept with a strategy, and is no part of its answer. It is JSON."""
    key = strategy.model_dump(include={"owner_id", "name", "version"})
    text = connection.scalar(select(definitions.c[column]).filter_by(collection="strategy", **key))
    return text and from_json(text)


def find(
    connection: Connection,
    viewer: Caller | None,
    collection: Collection,
    name: str,
    owner_id: str | None = None,
) -> Stored | None:
    """The viewer's own, or else a public one, a built-in one, or for an admin, anyone's.

    Among each of these, the name as it is comes before one of another case, spacing or alias.
    """
    if "\x00" in name:
        return None
    built_in = None if owner_id else built_ins.by_fold(collection).get(fold(name))
    query = select(definitions.c.owner_id, definitions.c.name, definitions.c.public).filter_by(
        collection=collection, folded_name=fold(name), version=1
    )
    if owner_id:
        query = query.filter_by(owner_id=owner_id)
    alike = connection.execute(query.where(listed_for(viewer, definitions))).all()
    own = [row for row in alike if viewer and row.owner_id == viewer.id]
    for rows in (own, [row for row in alike if row.public], [] if built_in else alike):
        fitting = [row for row in rows if row.name == name] or ([] if built_in else rows)
        if len(fitting) == 1:
            return exactly(connection, viewer, collection, fitting[0].owner_id, fitting[0].name)
        if fitting:
            choices = ", ".join(f"{row.name!r} of the owner {row.owner_id}" for row in fitting[:5])
            raise InvalidError(f"{name!r} could be more than one {collection}: {choices}")
    return built_in


def why_missing(
    connection: Connection, viewer: Caller | None, collection: Collection, name: str
) -> str:
    query = select(definitions.c.name).filter_by(collection=collection, version=1)
    query = query.where(listed_for(viewer, definitions)).limit(SUGGESTED_AMONG)
    names = {fold(stored): stored for stored in connection.scalars(query)}
    names |= {alias: item.name for alias, item in built_ins.by_fold(collection).items()}
    return f"there is no {collection} {name!r}{suggestion(name[:200], names)}"


def get(
    database: Database,
    viewer: Caller | None,
    collection: Collection,
    name: str,
    version: int | None = None,
    owner_id: str | None = None,
) -> Stored:
    with database.read() as connection:
        found = find(connection, viewer, collection, name, owner_id)
        if found is None:
            raise NotFoundError(why_missing(connection, viewer, collection, name))
        if version is None or version == found.version:
            return found
        asked = definitions.c.version == version
        earlier = exactly(connection, viewer, collection, found.owner_id or "", found.name, asked)
    if earlier is None:
        raise NotFoundError(f"{found.name!r} has versions 1 to {found.version}")
    return earlier


def search(
    database: Database,
    viewer: Caller | None,
    collection: Collection,
    text: str,
    start: int,
    limit: int,
) -> list[Stored]:
    """The stored ones by name, and then the built-in ones."""
    query = _latest(_versions(viewer, collection, whole=False))
    if text:
        in_name = definitions.c.folded_name.contains(fold(text), autoescape=True)
        query = query.where(in_name | definitions.c.description.icontains(text, autoescape=True))
    with database.read() as connection:
        page = query.order_by(definitions.c.name, definitions.c.owner_id).offset(start).limit(limit)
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


def by_name(
    database: Database, viewer: Caller | None, collection: Collection, limit: int
) -> list[Stored]:
    """What the viewer's names stand for, to choose among: nothing that is private to another."""
    found = search(database, viewer and viewer.as_owner(viewer.id), collection, "", 0, limit)
    chosen: dict[str, Stored] = {}
    for each in found:
        if each.name not in chosen or (viewer and each.owner_id == viewer.id):
            chosen[each.name] = each
    return list(chosen.values())
