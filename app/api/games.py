from fastapi import Request, Response

from app.api.definitions import Owner, created, router_for
from app.api.dependencies import Db, PathText, Writer
from app.schemas.definitions import GameVersion, NewGame, Stored
from app.services.definitions import storing

router = router_for("game", "games")


@router.post("", status_code=201)
def create_game(
    request: Request, response: Response, database: Db, caller: Writer, body: NewGame
) -> Stored:
    return created(request, response, storing.create(database, caller, "game", body.name, body))


@router.put("/{name}")
def add_game_version(
    database: Db, caller: Writer, name: PathText, body: GameVersion, owner: Owner = None
) -> Stored:
    return storing.add_version(database, caller, "game", name, owner, body)
