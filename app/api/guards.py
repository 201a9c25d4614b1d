"""Limits that apply before a request is parsed: its size, and how many streams are open."""

from collections import Counter

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app import limits
from app.api.problems import refusal


class BodyLimit:
    """Also bounds what JSON unfolds into: `[],` takes 3 bytes, and 60 once it is parsed."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        if int(headers.get("content-length", 0)) > limits.BODY_BYTES.most:
            return await refusal(413, f"the body is past {limits.BODY_BYTES}")(scope, receive, send)
        marks = {limits.BODY_BYTES: b""}
        if "json" in headers.get("content-type", "").lower():
            marks |= {limits.BODY_VALUES: b",", limits.BODY_CONTAINERS: b"[{"}
        seen: Counter[limits.Limit] = Counter()

        async def receive_counting() -> Message:
            message = await receive()
            body = message.get("body", b"")
            for limit, characters in marks.items():
                seen[limit] += sum(map(body.count, characters)) if characters else len(body)
                if seen[limit] > limit.most:
                    raise HTTPException(413, f"the body is past {limit}")
            return message

        return await self.app(scope, receive_counting, send)


class StreamLimit:
    """Event streams and requests that wait stay open, so there can only be so many."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.open: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not (
            scope["path"].endswith("/events") or "prefer" in Headers(scope=scope)
        ):
            return await self.app(scope, receive, send)
        address = address_of(scope)
        counts = {limits.STREAMS: self.open.total(), limits.STREAMS_PER_ADDRESS: self.open[address]}
        for limit, count in counts.items():
            if count >= limit.most:
                return await refusal(429, f"this would pass {limit}")(scope, receive, send)
        self.open[address] += 1
        try:
            return await self.app(scope, receive, send)
        finally:
            self.open -= Counter([address])


def address_of(scope: Scope) -> str:
    return str(scope["client"][0]) if scope.get("client") else ""
