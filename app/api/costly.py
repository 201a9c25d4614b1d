"""Runs a request's work off the event loop, in turn with other owners', until its sender goes."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from typing import ParamSpec, TypeVar
from weakref import WeakValueDictionary

from anyio import CancelScope, CapacityLimiter, Semaphore, to_thread
from fastapi import HTTPException, Response
from pydantic import BaseModel
from pydantic_core import to_json

from app.api.exchanges import Exchange, exchange
from app.errors import UnavailableError
from app.pacing import MIB, GoneError, rush

P = ParamSpec("P")
T = TypeVar("T")

# Of one owner's requests to one route. The rest wait without a thread.
AT_ONCE = 2
LEAST_BYTES, STREAM_BYTES = 2 * MIB, 8 * MIB

_places: WeakValueDictionary[tuple[str, str], Semaphore] = WeakValueDictionary()
# These threads may be paused for long, so they are not among those that quick requests use.
_threads = CapacityLimiter(math.inf)


async def _begin(this: Exchange) -> None:
    rush.end(this)
    key = this.task.owner, this.scope["route"].name
    places = _places.setdefault(key, Semaphore(AT_ONCE))
    await places.acquire()
    this.while_working.callback(places.release)
    this.is_working = True
    if this.task.memory.size < LEAST_BYTES:
        await this.wait_for_room(LEAST_BYTES)


async def _watch(this: Exchange, waiting: CancelScope) -> None:
    while (await this.receive())["type"] != "http.disconnect":
        pass
    this.task.gone.set()
    waiting.cancel()


async def run(work: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
    """The request's body must have been read."""
    this = exchange.get()

    def paced() -> T:
        with this.task.running():
            return work(*arguments, **keywords)

    with CancelScope() as waiting:
        watcher = asyncio.create_task(_watch(this, waiting))
        try:
            if not this.is_working:
                await _begin(this)
            return await to_thread.run_sync(paced, limiter=_threads)
        except GoneError:
            if not watcher.done():
                raise UnavailableError("the server is stopping") from None
        finally:
            watcher.cancel()
    raise HTTPException(408, "the connection closed before the answer was ready")


def json_response(answer: BaseModel) -> Response:
    """For a large answer, so that it is written in the route's thread."""
    return Response(to_json(answer), media_type="application/json")


async def stream(pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
    this = exchange.get()
    this.kept_bytes = STREAM_BYTES
    # Only a reader that has gone causes one. Any other error must break off the answer.
    with suppress(HTTPException):
        while (piece := await run(next, pieces, None)) is not None:
            yield piece
