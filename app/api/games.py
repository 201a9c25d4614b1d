from fastapi import Request, Response

from app.api.definitions import check_same_name, created, router_for
from app.api.dependencies import Db, PathText, Writer
from app.schemas.definitions import GameVersion, NewGame, Stored
from app.services import definitions

router = router_for("game", "games")


@router.post("", status_code=201)
def create_game(
    request: Request, response: Response, database: Db, caller: Writer, game: NewGame
) -> Stored:
    stored = definitions.create(
        database, caller, "game", game.name, game.definition, game.description
    )
    return created(request, response, stored)


@router.put("/{name}")
def add_game_version(database: Db, caller: Writer, name: PathText, game: GameVersion) -> Stored:
    check_same_name(name, game.name)
    return definitions.add_version(
        database, caller, "game", name, game.definition, game.description
    )
