"""The route that the API and the pages share."""

import inspect
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial, wraps
from typing import Any, TypeVar

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from app.api import costly, dependencies, streams
from app.api.bodies import GuardedRequest
from app.api.exchanges import exchange
from app.errors import ArenaError
from app.storage.database import OUTAGES

F = TypeVar("F", bound=Callable[..., Any])

_quick: set[Callable[..., Any]] = set()


def quick(endpoint: F) -> F:
    """Its work is small whatever is asked, so it need not wait for its owner's turn."""
    _quick.add(endpoint)
    return endpoint


def _as_costly(endpoint: Callable[..., Any]) -> Callable[..., Awaitable[Any]]:
    @wraps(endpoint)
    async def run(**arguments: Any) -> Any:
        return await costly.run(partial(endpoint, **arguments))

    return run


class Route(APIRoute):
    """A plain function is taken to be costly, unless it is marked `quick`."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        is_async = inspect.iscoroutinefunction(endpoint) or inspect.isasyncgenfunction(endpoint)
        paced = endpoint if is_async or endpoint in _quick else _as_costly(endpoint)
        super().__init__(path, paced, **options)

    async def _check_key(self, request: Request) -> None:
        caller = await dependencies.identified(request)
        for dependency in self.dependant.dependencies:
            if dependency.call is dependencies.writer:
                await dependencies.writer(caller)
            elif dependency.call is dependencies.reader:
                await dependencies.reader(request, caller)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_guarded(request: Request) -> Response:
            if self.path.endswith("/events") or "prefer" in request.headers:
                await dependencies.identified(request)
                this = exchange.get()
                this.until_sent.enter_context(streams.counted(this.task.owner))
            try:
                return await handle(
                    GuardedRequest(request, self, partial(self._check_key, request))
                )
            except HTTPException as error:
                # FastAPI calls anything that goes wrong while it reads a body a failure to parse.
                if isinstance(error.__cause__, (ArenaError, RequestValidationError, *OUTAGES)):
                    raise error.__cause__ from None
                raise

        return handle_guarded


class Router(APIRouter):
    def __init__(self, **options: Any) -> None:
        super().__init__(route_class=Route, **options)
