"""Makes, lists and revokes keys."""

import secrets
import unicodedata
from typing import Any

from sqlalchemy import Connection, Row, insert, select, update

from app import limits
from app.errors import ConflictError, ForbiddenError, InvalidError, NotFoundError
from app.formats.class_list import read_names
from app.schemas.keys import ClassKeys, ClassList, IssuedKey, Key, NewKey, Role, tidy
from app.services.access import ADMIN, Caller, digest
from app.storage import queue
from app.storage.contest_tables import classmates
from app.storage.database import Database
from app.storage.tables import keys, now

KEYS = select(keys, classmates.c.class_name).outerjoin(classmates)


def must_organise(caller: Caller, action: str) -> None:
    if caller.role == "entrant":
        raise ForbiddenError(f"only an organiser or an admin may {action}")


def _secret() -> str:
    return f"arena_{secrets.token_urlsafe(32)}"


def _issue(
    connection: Connection, issuer_id: str, name: str, role: Role, class_name: str | None = None
) -> IssuedKey:
    issued = IssuedKey(
        id=secrets.token_hex(8),
        name=name,
        role=role,
        class_name=class_name,
        created_at=now(),
        revoked_at=None,
        key=_secret(),
    )
    row = issued.model_dump(exclude={"key", "class_name"})
    connection.execute(insert(keys), row | {"digest": digest(issued.key), "issuer_id": issuer_id})
    if class_name is not None:
        connection.execute(insert(classmates), {"key_id": issued.id, "class_name": class_name})
    return issued


def create(database: Database, caller: Caller, request: NewKey) -> IssuedKey:
    if caller.role != "admin":
        raise ForbiddenError("only an admin may make this key; an organiser makes a class's keys")
    with database.write() as connection:
        return _issue(connection, caller.id, request.name, request.role)


def create_class(
    database: Database, caller: Caller, class_name: str, request: ClassList
) -> ClassKeys:
    """Adds to the class, so a longer list may be sent again."""
    must_organise(caller, "make a class's keys")
    names = _names(request)
    with database.write() as connection:
        return enrol(connection, caller.id, class_name, names)


def _names(request: ClassList) -> list[str]:
    given: list[tuple[str | int, str]]
    if isinstance(request.names, str):
        rows = read_names(request.names, request.columns, request.delimiter)
        given = [(f"line {line}", name) for line, name in rows]
    else:
        given = list(enumerate(request.names))
    names = []
    for place, name in given:
        limits.NAME_LENGTH.check(len(name), "names", place)
        try:
            names += [tidy(name)] if name.strip() else []
        except ValueError as error:
            raise InvalidError(str(error), "names", place) from None
        limits.CLASS_SIZE.check(len(names), "names")
    if not names:
        raise InvalidError("there are no names", "names")
    return names


def _person(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def members(connection: Connection, issuer_id: str, class_name: str) -> list[Key]:
    query = KEYS.where(
        keys.c.issuer_id == issuer_id,
        classmates.c.class_name == class_name,
        keys.c.revoked_at.is_(None),
    )
    return [Key(**row._mapping) for row in connection.execute(query)]


def enrol(connection: Connection, issuer_id: str, class_name: str, names: list[str]) -> ClassKeys:
    queue.lock_owner(connection, issuer_id)
    taken = {_person(key.name) for key in members(connection, issuer_id, class_name)}
    new: list[str] = []
    skipped: list[str] = []
    for name in names:
        (skipped if _person(name) in taken else new).append(name)
        taken.add(_person(name))
    limits.CLASS_SIZE.check(len(taken))
    issued = [_issue(connection, issuer_id, name, "entrant", class_name) for name in new]
    return ClassKeys(keys=issued, skipped=skipped)


def find(connection: Connection, key_id: str) -> Row[*tuple[Any, ...]]:
    row = connection.execute(KEYS.where(keys.c.id == key_id)).first()
    if row is None:
        raise NotFoundError(f"there is no key with the id {key_id!r}")
    return row


def whoami(database: Database, caller: Caller) -> Key:
    with database.read() as connection:
        return Key(**find(connection, caller.id)._mapping)


def listed(
    database: Database, caller: Caller, class_name: str | None, start: int, limit: int
) -> list[Key]:
    """An organiser sees the keys that they made, and an admin all. Oldest first."""
    must_organise(caller, "list keys")
    query = KEYS.where(keys.c.id != ADMIN.id).order_by(keys.c.created_at, keys.c.id)
    if caller.role != "admin":
        query = query.where(keys.c.issuer_id == caller.id)
    if class_name is not None:
        query = query.where(classmates.c.class_name == class_name)
    with database.read() as connection:
        return [Key(**row._mapping) for row in connection.execute(query.offset(start).limit(limit))]


def _controlled(connection: Connection, caller: Caller, key_id: str) -> Key:
    row = find(connection, key_id)
    caller.must_control(row.issuer_id, "this key")
    if row.id == ADMIN.id:
        raise ConflictError("the admin key is a setting: change ARENA_ADMIN_KEY or its file")
    return Key(**row._mapping)


def revoke(database: Database, caller: Caller, key_id: str) -> None:
    """What the key has made stays."""
    with database.write() as connection:
        if _controlled(connection, caller, key_id).revoked_at is None:
            connection.execute(update(keys).filter_by(id=key_id).values(revoked_at=now()))


def rotate(database: Database, caller: Caller, key_id: str) -> IssuedKey:
    """A new secret for the same holder, who keeps their entries."""
    secret = _secret()
    with database.write() as connection:
        key = _controlled(connection, caller, key_id)
        if key.revoked_at is not None:
            raise ConflictError("the key has been revoked")
        connection.execute(update(keys).filter_by(id=key_id).values(digest=digest(secret)))
    return IssuedKey(**dict(key), key=secret)
