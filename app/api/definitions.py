"""Stored and built-in games and strategies."""

from typing import Annotated
from urllib.parse import quote

from fastapi import Query, Request, Response

from app.api.dependencies import Db, PathText, Reader, Writer
from app.api.paging import Window
from app.api.routing import Router
from app.schemas.common import STORABLE, Page, Publication
from app.schemas.definitions import GameVersion, NewGame, NewStrategy, Stored, StrategyVersion
from app.services.definitions import finding, storing
from app.services.definitions.built_ins import Collection

Version = Annotated[int | None, Query(ge=1, lt=2**31)]
Owner = Annotated[
    Annotated[str, STORABLE] | None,
    Query(max_length=200, description="An `owner_id`, where several owners use the name."),
]


def _router_for(collection: Collection, plural: str) -> Router:
    router = Router(prefix=f"/{plural}", tags=[plural])

    @router.get("", name=f"list_{plural}")
    def search(
        database: Db,
        viewer: Reader,
        window: Window,
        q: Annotated[str, Query(max_length=200, description="Text to look for."), STORABLE] = "",
    ) -> Page[Stored]:
        """Your own and the public ones by name, and then the built-in ones."""
        return window.page(finding.search(database, viewer, collection, q, *window.bounds))

    @router.get("/{name}", name=f"read_{collection}")
    def read(
        database: Db, viewer: Reader, name: PathText, version: Version = None, owner: Owner = None
    ) -> Stored:
        """The latest version, unless another is asked for."""
        return finding.get(database, viewer, collection, name, version, owner)

    @router.patch("/{name}", name=f"publish_{collection}")
    def publish(
        database: Db, caller: Writer, name: PathText, body: Publication, owner: Owner = None
    ) -> Stored:
        """Makes every version public, or private again. Only organisers and admins publish."""
        return storing.publish(database, caller, collection, name, owner, body.public)

    @router.delete("/{name}", name=f"delete_{collection}", status_code=204)
    def remove(database: Db, caller: Writer, name: PathText, owner: Owner = None) -> None:
        """Deletes every version. Tournaments keep their own copies."""
        storing.remove(database, caller, collection, name, owner)

    return router


def _created(request: Request, response: Response, stored: Stored) -> Stored:
    response.headers["Location"] = f"{request.url.path}/{quote(stored.name, safe='')}"
    return stored


games, strategies = _router_for("game", "games"), _router_for("strategy", "strategies")


@games.post("", status_code=201)
def create_game(
    request: Request, response: Response, database: Db, caller: Writer, body: NewGame
) -> Stored:
    return _created(request, response, storing.create(database, caller, "game", body.name, body))


@games.put("/{name}")
def add_game_version(
    database: Db, caller: Writer, name: PathText, body: GameVersion, owner: Owner = None
) -> Stored:
    return storing.add_version(database, caller, "game", name, owner, body)


@strategies.post("", status_code=201)
def create_strategy(
    request: Request, response: Response, database: Db, caller: Writer, body: NewStrategy
) -> Stored:
    """An expert given by name stays the strategy that the name means now, whatever others store."""
    return _created(
        request, response, storing.create(database, caller, "strategy", body.name, body)
    )


@strategies.put("/{name}")
def add_strategy_version(
    database: Db, caller: Writer, name: PathText, body: StrategyVersion, owner: Owner = None
) -> Stored:
    return storing.add_version(database, caller, "strategy", name, owner, body)
