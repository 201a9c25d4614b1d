from fastapi import Request, Response

from app.api.definitions import Owner, created, router_for
from app.api.dependencies import Db, PathText, Writer
from app.schemas.definitions import NewStrategy, Stored, StrategyVersion
from app.services.definitions import storing

router = router_for("strategy", "strategies")


@router.post("", status_code=201)
def create_strategy(
    request: Request, response: Response, database: Db, caller: Writer, body: NewStrategy
) -> Stored:
    """An expert given by name stays the strategy that the name means now, in its latest version."""
    return created(request, response, storing.create(database, caller, "strategy", body.name, body))


@router.put("/{name}")
def add_strategy_version(
    database: Db, caller: Writer, name: PathText, body: StrategyVersion, owner: Owner = None
) -> Stored:
    return storing.add_version(database, caller, "strategy", name, owner, body)
