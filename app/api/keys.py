import json
from typing import Annotated

from fastapi import Path, Query, Request, Response

from app.api import costly
from app.api.dependencies import Db, PathText, Writer
from app.api.paging import Window
from app.api.routing import Router, quick
from app.fields import Name
from app.formats.decoding import decode
from app.formats.spreadsheet import Cell, csv_lines
from app.schemas.common import Page, StoredName
from app.schemas.keys import (
    MOST_COLUMNS,
    ClassDelimiter,
    ClassKeys,
    ClassList,
    IssuedKey,
    Key,
    NewKey,
)
from app.services.people import keys

router = Router(tags=["keys"])

ClassName = Annotated[StoredName, Path()]
CSV = {"content": {"text/csv": {"schema": {"type": "string"}}}}
KEY_COLUMNS = ("name", "key", "key_id", "note", "student_id", "email", "link")
# A proxy may refuse an answer with over 4 KB of headers, and its keys would be lost.
_MOST_HEADER_BYTES = 3_000


def csv_file(text: str, name: str, status: int = 200) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(text, status, headers, "text/csv")


@router.get("/whoami")
@quick
def whoami(database: Db, caller: Writer) -> Key:
    return keys.whoami(database, caller)


@router.post("/keys", status_code=201)
def create_key(database: Db, caller: Writer, body: NewKey) -> IssuedKey:
    """Admin only."""
    return keys.create(database, caller, body)


@router.get("/keys")
def list_keys(
    database: Db, caller: Writer, window: Window, class_name: StoredName | None = None
) -> Page[Key]:
    """An organiser sees the keys that they made, and an admin all."""
    return window.page(keys.listed(database, caller, class_name, *window.bounds))


@router.delete("/keys/{id}", status_code=204)
@quick
def revoke_key(database: Db, caller: Writer, id: PathText) -> None:
    """What the key has made stays."""
    keys.revoke(database, caller, id)


@router.post("/keys/{id}/rotate")
def rotate_key(database: Db, caller: Writer, id: PathText) -> IssuedKey:
    """A new secret for one that was lost. Its holder keeps their entries."""
    return keys.rotate(database, caller, id)


@router.post("/classes/{name}/keys", status_code=201)
def create_class_keys(database: Db, caller: Writer, name: ClassName, body: ClassList) -> ClassKeys:
    """An entrant's key for each student who has none in this class of the caller's."""
    made = keys.create_class(database, caller, name, body)
    skipped = [student.name for student in made.skipped]
    return ClassKeys(keys=made.keys, skipped=skipped, notes=made.notes)


@router.post(
    "/classes/{name}/keys.csv",
    status_code=201,
    response_class=Response,
    responses={201: CSV},
    openapi_extra={"requestBody": {"required": True, **CSV}},
)
async def create_class_keys_from_a_file(
    request: Request,
    database: Db,
    caller: Writer,
    name: ClassName,
    columns: Annotated[list[Name] | None, Query(max_length=MOST_COLUMNS)] = None,
    delimiter: ClassDelimiter | None = None,
) -> Response:
    """The same, from a file's own bytes to a spreadsheet. A student who was skipped has no key.

    The header `Arena-Notes` says how the file was read, as a JSON list.
    """
    keys.must_organise(caller, "make a class's keys")
    text, notes = await costly.run(decode, await request.body())
    body = ClassList(names=text, columns=columns, delimiter=delimiter)
    made = await costly.run(keys.create_class, database, caller, name, body)
    sign_in = f"{request.base_url}sign-in#key="
    rows: list[tuple[Cell, ...]] = [
        (key.name, key.key, key.id, "", key.student_id, key.email, sign_in + key.key)
        for key in made.keys
    ]
    rows += [
        (student.name, "", "", "already has a key", student.student_id, student.email, "")
        for student in made.skipped
    ]
    response = csv_file("".join(csv_lines(KEY_COLUMNS, rows)), "keys.csv", 201)
    response.headers["Arena-Notes"] = _as_header(notes + made.notes)
    return response


def _as_header(notes: list[str]) -> str:
    while len(json.dumps(notes)) > _MOST_HEADER_BYTES:
        notes = [*notes[:-2], "There are more notes than fit here."]
    return json.dumps(notes)
