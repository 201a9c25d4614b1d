"""What routes ask for: the database, the caller, and common parameters."""

from dataclasses import replace
from typing import Annotated, cast

from fastapi import Depends, Header, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPBearer

from app.api import proxies, rates
from app.api.exchanges import exchange
from app.errors import UnauthorizedError
from app.pacing import Task
from app.schemas.common import STORABLE
from app.services import tournaments
from app.services.people import cookies
from app.services.people.access import Caller, identify
from app.storage.database import Database
from app.storage.results import StoredResults

_bearer = HTTPBearer(auto_error=False, description="The admin key, or one made at /v1/keys.")


async def _database(request: Request) -> Database:
    database: Database = request.app.state.database
    return database


Db = Annotated[Database, Depends(_database)]


async def caller_now(request: Request) -> Caller | None:
    """A stream asks again, since a key may be revoked while it is open."""
    database, admin_key = request.app.state.database, request.app.state.admin_key
    if credentials := await _bearer(request):
        return await run_in_threadpool(identify, database, admin_key, credentials.credentials)
    cookie = proxies.cookie_name(request.scope, cookies.COOKIE)
    if request.method == "GET" and (shown := request.cookies.get(cookie)):
        return await run_in_threadpool(cookies.holder, database, admin_key, shown)
    return None


async def identified(request: Request) -> Caller | None:
    """Asks once, and counts the request. From here on, its work is the caller's."""
    if not hasattr(request.state, "caller"):
        caller, this = None, exchange.get()
        try:
            caller = await caller_now(request)
        finally:
            rates.count(request.method, caller, this.address)
        if caller:
            this.task = Task(caller.id)
            if caller.role != "admin":
                caller = replace(caller, quota=request.app.state.settings.quota)
        request.state.caller = caller
    return cast(Caller | None, request.state.caller)


async def _caller(request: Request, _: Annotated[object, Depends(_bearer)]) -> Caller | None:
    return await identified(request)


async def writer(caller: Annotated[Caller | None, Depends(_caller)]) -> Caller:
    if caller is None:
        raise UnauthorizedError("this needs a key: send the header Authorization: Bearer KEY")
    return caller


async def reader(
    request: Request, caller: Annotated[Caller | None, Depends(_caller)]
) -> Caller | None:
    return await writer(caller) if request.app.state.settings.private else caller


Writer = Annotated[Caller, Depends(writer)]
Reader = Annotated[Caller | None, Depends(reader)]
PathText = Annotated[str, Path(max_length=200), STORABLE]
Mine = Annotated[bool, Query(description="Only the caller's own.")]
IdempotencyKey = Annotated[
    Annotated[str, STORABLE] | None,
    Header(max_length=200, description="Repeating a request with the same one queues nothing new."),
]


def _finished(database: Db, viewer: Reader, id: PathText) -> StoredResults:
    return tournaments.results(database, viewer, id)


Finished = Annotated[StoredResults, Depends(_finished)]
