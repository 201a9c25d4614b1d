from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from app.api.dependencies import Db, PathText, Writer
from app.api.paging import Window
from app.engine.fields import Name
from app.formats.decoding import decode
from app.formats.spreadsheet import csv_lines
from app.schemas.common import Page, StoredName
from app.schemas.keys import ClassKeys, ClassList, IssuedKey, Key, NewKey
from app.services import keys

router = APIRouter(tags=["keys"])

ClassName = Annotated[StoredName, Path()]
CSV = {"content": {"text/csv": {"schema": {"type": "string"}}}}


def csv_file(text: str, name: str, status: int = 200) -> Response:
    """Excel needs the byte order mark to read UTF-8."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(text.encode("utf-8-sig"), status, headers, "text/csv")


@router.get("/whoami")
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
def revoke_key(database: Db, caller: Writer, id: PathText) -> None:
    """What the key has made stays."""
    keys.revoke(database, caller, id)


@router.post("/keys/{id}/rotate")
def rotate_key(database: Db, caller: Writer, id: PathText) -> IssuedKey:
    """A new secret for one that was lost. Its holder keeps their entries."""
    return keys.rotate(database, caller, id)


@router.post("/classes/{name}/keys", status_code=201)
def create_class_keys(database: Db, caller: Writer, name: ClassName, body: ClassList) -> ClassKeys:
    """An entrant's key for each name that has none in this class of the caller's."""
    return keys.create_class(database, caller, name, body)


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
    columns: Annotated[list[Name] | None, Query()] = None,
    delimiter: Literal[",", ";", "\t"] = ",",
) -> Response:
    """The same, from a file's own bytes to a spreadsheet. A name that was skipped has no key."""
    body = ClassList(names=decode(await request.body())[0], columns=columns, delimiter=delimiter)
    made = await run_in_threadpool(keys.create_class, database, caller, name, body)
    rows = [(key.name, key.key, key.id, "") for key in made.keys]
    rows += [(skipped, "", "", "already has a key") for skipped in made.skipped]
    return csv_file("".join(csv_lines(("name", "key", "key_id", "note"), rows)), "keys.csv", 201)
