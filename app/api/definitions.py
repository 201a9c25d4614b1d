"""The routes that games and strategies have in common."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response

from app.api.dependencies import Db, PathText, Writer
from app.api.paging import Window
from app.errors import InvalidError
from app.schemas.common import STORABLE, Page
from app.schemas.definitions import Stored
from app.services import definitions
from app.services.built_ins import Collection


def router_for(collection: Collection, plural: str) -> APIRouter:
    router = APIRouter(prefix=f"/{plural}", tags=[plural])

    @router.get("", name=f"list_{plural}")
    def search(
        database: Db,
        window: Window,
        q: Annotated[str, Query(max_length=200, description="Text to look for."), STORABLE] = "",
    ) -> Page[Stored]:
        """The stored ones by name, and then the built-in ones."""
        return window.page(definitions.search(database, collection, q, *window.bounds))

    @router.get("/{name}", name=f"read_{collection}")
    def read(
        database: Db, name: PathText, version: Annotated[int | None, Query(ge=1, lt=2**31)] = None
    ) -> Stored:
        """The latest version, unless another is asked for."""
        return definitions.get(database, collection, name, version)

    @router.delete("/{name}", name=f"delete_{collection}", status_code=204)
    def remove(database: Db, caller: Writer, name: PathText) -> None:
        """Deletes every version. Tournaments keep their own copies."""
        definitions.remove(database, caller, collection, name)

    return router


def created(request: Request, response: Response, stored: Stored) -> Stored:
    response.headers["Location"] = f"{request.url.path}/{quote(stored.name, safe='')}"
    return stored


def check_same_name(name: str, in_body: str | None) -> None:
    if in_body not in (None, name):
        raise InvalidError(f"a new version keeps the name {name!r}", "name")
