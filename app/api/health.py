from fastapi import Request
from sqlalchemy import select

from app.api.dependencies import Db
from app.api.routing import Router, quick
from app.errors import UnavailableError
from app.schemas.common import Problem

router = Router(tags=["health"])


@router.get("/healthz")
async def is_alive() -> dict[str, str]:
    return {"status": "alive"}


@router.get("/readyz", responses={503: {"model": Problem}})
@quick
def is_ready(request: Request, database: Db) -> dict[str, str]:
    """200 once a tournament would be played at full speed."""
    if not request.app.state.ready.is_set():
        raise UnavailableError("the engine is being compiled or loaded")
    database.rows(select(1))
    return {"status": "ready"}
