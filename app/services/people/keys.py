"""Makes, lists and revokes keys."""

import secrets
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, Row, Select, insert, select, update

from app import limits
from app.errors import ConflictError, ForbiddenError, InvalidError, NotFoundError
from app.formats.class_list import Student, at_most_a_few, read_class_list
from app.formats.class_list.cells import holds_email
from app.formats.text import shown
from app.schemas.keys import ClassList, IssuedKey, Key, KeyRole, NewKey, tidy
from app.services.jobs import queueing
from app.services.people import class_matching
from app.services.people.access import ADMIN, Caller, digest
from app.storage import queue
from app.storage.contest_tables import classmates
from app.storage.database import Database
from app.storage.tables import keys, now

KEYS = select(keys, classmates.c.class_name).outerjoin(classmates)
_DETAILS = {"student_id", "email"}
_FOR_STAFF = KEYS.add_columns(classmates.c.student_id, classmates.c.email).order_by(
    keys.c.created_at, keys.c.id
)


def must_organise(caller: Caller, action: str) -> None:
    if caller.role == "entrant":
        raise ForbiddenError(f"only an organiser or an admin may {action}")


def _secret() -> str:
    return f"arena_{secrets.token_urlsafe(32)}"


def _issue(
    connection: Connection,
    issuer_id: str,
    holder: Student,
    role: KeyRole,
    class_name: str | None = None,
) -> IssuedKey:
    issued = IssuedKey(
        id=secrets.token_hex(12),
        name=holder.name,
        student_id=holder.student_id,
        email=holder.email,
        role=role,
        class_name=class_name,
        created_at=now(),
        revoked_at=None,
        key=_secret(),
    )
    row = issued.model_dump(exclude={"key", "class_name", *_DETAILS})
    connection.execute(insert(keys), row | {"digest": digest(issued.key), "issuer_id": issuer_id})
    if class_name is not None:
        row = issued.model_dump(include={"class_name", *_DETAILS})
        connection.execute(insert(classmates), row | {"key_id": issued.id})
    return issued


def create(database: Database, caller: Caller, request: NewKey) -> IssuedKey:
    if caller.role != "admin":
        raise ForbiddenError("only an admin may make this key; an organiser makes a class's keys")
    with database.write() as connection:
        return _issue(connection, caller.id, Student(request.name), request.role)


@dataclass
class Enrolment:
    keys: list[IssuedKey]
    skipped: list[Student]
    notes: list[str]


def create_class(
    database: Database, caller: Caller, class_name: str, request: ClassList
) -> Enrolment:
    """Adds to the class, so a longer list may be sent again."""
    must_organise(caller, "make a class's keys")
    students, notes = _students(request)
    with database.write() as connection:
        made = enrol(connection, caller.id, class_name, students)
    return replace(made, notes=notes + made.notes)


def _students(request: ClassList) -> tuple[list[Student], list[str]]:
    given: list[tuple[str | int, Student]]
    notes: list[str] = []
    if isinstance(request.names, str):
        read, notes = read_class_list(request.names, request.columns, request.delimiter)
        given = [(f"line {student.line}", student) for student in read]
    else:
        given = [(at, Student(name)) for at, name in enumerate(request.names) if name.strip()]
    if not given:
        raise InvalidError("there are no names", "names")
    limits.CLASS_SIZE.check(len(given), "names")
    return [_checked(student, "names", place) for place, student in given], notes


def _checked(student: Student, *place: str | int) -> Student:
    limits.NAME_LENGTH.check(len(student.name), *place)
    if holds_email(student.name):
        raise InvalidError(f"{shown(student.name)} holds an e-mail: give the name alone", *place)
    for detail in filter(None, (student.student_id, student.email)):
        if len(detail) > limits.NAME_LENGTH.most or not detail.isprintable():
            raise InvalidError(f"{shown(detail)} is no student number or e-mail", *place)
    try:
        return replace(student, name=tidy(student.name))
    except ValueError as error:
        raise InvalidError(str(error), *place) from None


def members(connection: Connection, issuer_id: str, class_name: str) -> list[Key]:
    """Oldest first, with the details that only staff may see."""
    query = _FOR_STAFF.where(
        keys.c.issuer_id == issuer_id,
        classmates.c.class_name == class_name,
        keys.c.revoked_at.is_(None),
    )
    return [Key(**row._mapping) for row in connection.execute(query)]


def enrol(
    connection: Connection, issuer_id: str, class_name: str, students: list[Student]
) -> Enrolment:
    queue.lock_owner(connection, issuer_id)
    present = members(connection, issuer_id, class_name)
    found = class_matching.match(students, present)
    known = found.keys.keys() | found.repeats
    new = [student for place, student in enumerate(students) if place not in known]
    limits.CLASS_SIZE.check(len(present) + len(new))
    for key in found.updated:
        values = key.model_dump(include=_DETAILS)
        connection.execute(update(classmates).filter_by(key_id=key.id).values(values))
        connection.execute(update(keys).filter_by(id=key.id).values(name=key.name))
    issued = [_issue(connection, issuer_id, student, "entrant", class_name) for student in new]
    skipped = [students[place] for place in sorted(known)]
    return Enrolment(issued, skipped, at_most_a_few(found.notes))


def find(connection: Connection, key_id: str) -> Row[*tuple[Any, ...]]:
    row = connection.execute(KEYS.where(keys.c.id == key_id)).first()
    if row is None:
        raise NotFoundError(f"there is no key with the id {key_id!r}")
    return row


def whoami(database: Database, caller: Caller) -> Key:
    with database.read() as connection:
        return Key(**find(connection, caller.id)._mapping)


def _seen_by(caller: Caller) -> Select[*tuple[Any, ...]]:
    """An organiser sees the keys that they made, and an admin all."""
    query = _FOR_STAFF.where(keys.c.id != ADMIN.id)
    return query if caller.role == "admin" else query.where(keys.c.issuer_id == caller.id)


def listed(
    database: Database, caller: Caller, class_name: str | None, start: int, limit: int
) -> list[Key]:
    """Oldest first."""
    must_organise(caller, "list keys")
    query = _seen_by(caller)
    if class_name is not None:
        query = query.where(classmates.c.class_name == class_name)
    return [Key(**row._mapping) for row in database.rows(query.offset(start).limit(limit))]


def details(connection: Connection, caller: Caller) -> dict[str, dict[str, str | None]]:
    """The student number and e-mail of each classmate whom the caller may see, by key."""
    rows = connection.execute(_seen_by(caller).where(classmates.c.class_name.is_not(None)))
    return {row.id: {"student_id": row.student_id, "email": row.email} for row in rows}


def _controlled(connection: Connection, caller: Caller, key_id: str) -> Key:
    row = find(connection, key_id)
    caller.must_control(row.issuer_id, "this key")
    if row.id == ADMIN.id:
        raise ConflictError("the admin key is a setting: change ARENA_ADMIN_KEY or its file")
    return Key(**connection.execute(_FOR_STAFF.where(keys.c.id == key_id)).one()._mapping)


def revoke(database: Database, caller: Caller, key_id: str) -> None:
    """What the key has made stays, and its tournaments stop."""
    with database.write() as connection:
        if _controlled(connection, caller, key_id).revoked_at is None:
            connection.execute(update(keys).filter_by(id=key_id).values(revoked_at=now()))
            queueing.cancel_all(database, connection, key_id)


def rotate(database: Database, caller: Caller, key_id: str) -> IssuedKey:
    """A new secret for the same holder, who keeps their entries."""
    secret = _secret()
    with database.write() as connection:
        key = _controlled(connection, caller, key_id)
        if key.revoked_at is not None:
            raise ConflictError("the key has been revoked")
        connection.execute(update(keys).filter_by(id=key_id).values(digest=digest(secret)))
    return IssuedKey(**dict(key), key=secret)
