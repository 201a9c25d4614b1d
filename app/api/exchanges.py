"""What a request holds, from its first byte to the last of its answer."""

import asyncio
import time
from contextlib import ExitStack
from contextvars import ContextVar

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.errors import UnavailableError
from app.pacing import Task, budget, rush

# A connection buffers about this much in any case.
PIECE_BYTES = 2**17
ROOM_SECONDS, ROOM_POLL_SECONDS = 60, 0.2


class Exchange:
    def __init__(self, scope: Scope, receive: Receive) -> None:
        self.scope, self.receive = scope, receive
        self.address = str(scope["client"][0]) if scope.get("client") else ""
        self.task = Task(self.address)
        """It is the address's until the request has shown a key."""
        self.until_sent = ExitStack()
        self.while_working = ExitStack()
        """Closed when the answer begins, or when the request only waits."""
        self.is_working = False
        self.kept_bytes = 0
        """What it holds between the pieces of a stream."""

    async def wait_for_room(self, size: int, is_upload: bool = False) -> None:
        """For memory that it may hold for as long as its sender likes, which is never lent."""
        deadline = time.monotonic() + ROOM_SECONDS
        while not self._takes(size, is_upload):
            if time.monotonic() > deadline:
                cause = "there is no memory free for it, perhaps because of your other requests"
                raise UnavailableError(f"{cause}: try again shortly")
            await asyncio.sleep(ROOM_POLL_SECONDS)

    def _takes(self, size: int, is_upload: bool) -> bool:
        """Uploads get less than work does, since they can stall."""
        memory = self.task.memory
        if is_upload and not budget.is_within_share(memory, size):
            return False
        return budget.resize(memory, size, may_borrow=False)

    def rest(self, unsent_bytes: int = 0) -> None:
        rush.end(self)
        self.while_working.close()
        self.is_working = False
        budget.settle(self.task.memory, self.kept_bytes + unsent_bytes)

    def close(self) -> None:
        rush.end(self)
        self.task.gone.set()
        self.while_working.close()
        self.task.close()
        self.until_sent.close()


exchange: ContextVar[Exchange] = ContextVar("exchange")
_open: set[Exchange] = set()


def stop_all_work() -> None:
    for each in list(_open):
        each.task.gone.set()


class Exchanges:
    """An answer goes out in pieces, and counts as its owner's memory until it has been read."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        exchange.set(this := Exchange(scope, receive))

        async def send_in_pieces(message: Message) -> None:
            if message.get("status", 0) >= 400 and "expect" in Headers(scope=scope):
                # Its sender may or may not go on to send the body.
                MutableHeaders(scope=message)["Connection"] = "close"
            body = message.get("body", b"")
            if len(body) > PIECE_BYTES:
                this.rest(len(body))
                starts = range(0, len(body), PIECE_BYTES)
                for start in starts[:-1]:
                    piece = body[start : start + PIECE_BYTES]
                    await send({**message, "body": piece, "more_body": True})
                message = {**message, "body": body[starts[-1] :]}
            this.rest()
            await send(message)

        _open.add(this)
        rush.begin(this)
        try:
            await self.app(scope, receive, send_in_pieces)
        finally:
            _open.discard(this)
            this.close()
