from fastapi import Request, Response

from app.api.definitions import check_same_name, created, router_for
from app.api.dependencies import Db, PathText, Writer
from app.engine.kinds import Named
from app.schemas.definitions import NewStrategy, Stored, StrategyVersion
from app.services import definitions, references

router = router_for("strategy", "strategies")


@router.post("", status_code=201)
def create_strategy(
    request: Request, response: Response, database: Db, caller: Writer, body: NewStrategy
) -> Stored:
    """Experts given by name are looked up again whenever a tournament is created."""
    references.check_strategy(
        database, Named(name=body.name, definition=body.definition), body.game
    )
    stored = definitions.create(
        database, caller, "strategy", body.name, body.definition, body.description
    )
    return created(request, response, stored)


@router.put("/{name}")
def add_strategy_version(
    database: Db, caller: Writer, name: PathText, body: StrategyVersion
) -> Stored:
    check_same_name(name, body.name)
    references.check_strategy(database, Named(name=name, definition=body.definition), body.game)
    return definitions.add_version(
        database, caller, "strategy", name, body.definition, body.description
    )
