"""Reads a request's body once its key has been checked, within bounds of bytes and of time."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect

from app import limits
from app.api import costly
from app.api.exchanges import PIECE_BYTES, exchange
from app.errors import TooLargeError
from app.formats import json_text
from app.pacing import Holding, rush

SILENT_SECONDS = 20
LEAST_BYTES_A_SECOND = 2**14


class GuardedRequest(Request):
    """FastAPI would read, parse and validate a body on the event loop, before any dependency."""

    def __init__(
        self, request: Request, route: APIRoute, check_key: Callable[[], Awaitable[object]]
    ) -> None:
        super().__init__(request.scope, request.receive)
        self._route, self._check_key = route, check_key

    async def body(self) -> bytes:
        if not hasattr(self, "_body"):
            await self._check_key()
            rush.end(exchange.get())
            self._body = await self._read()
        return self._body

    async def _read(self) -> bytes:
        most, this = limits.BODY_BYTES.most, exchange.get()
        stated = int(self.headers.get("content-length", 0))
        too_large = TooLargeError(f"the body is past {limits.BODY_BYTES}")
        if stated > most:
            raise too_large
        pieces, size, began = [], 0, time.monotonic()
        try:
            async with asyncio.timeout(SILENT_SECONDS) as patience:
                async for piece in self.stream():
                    pieces.append(piece)
                    if (size := size + len(piece)) > most:
                        raise too_large
                    if size > max(PIECE_BYTES, this.task.memory.size):
                        patience.reschedule(None)
                        asked = time.monotonic()
                        await this.wait_for_room(stated or min(4 * size, most), is_upload=True)
                        began += time.monotonic() - asked
                    late = time.monotonic() - began - size / LEAST_BYTES_A_SECOND
                    now = asyncio.get_running_loop().time()
                    patience.reschedule(now + SILENT_SECONDS - max(late, 0))
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(408, "the body stopped coming, or came too slowly") from None
        return b"".join(pieces)

    async def json(self) -> Any:
        """As the route's model, which FastAPI then passes on as it is."""
        data, self._body = await self.body(), b""
        return await costly.run(self._validated, data)

    def _validated(self, data: bytes) -> Any:
        # It is held until the request rests.
        Holding(json_text.bytes_once_parsed(data))
        given = json_text.parse(data)
        assert self._route.body_field
        model, errors = self._route.body_field.validate(given, loc=("body",))
        if errors:
            raise RequestValidationError(errors, body=given)
        return model
