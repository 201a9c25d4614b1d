"""Refuses a body that announces itself as too large, before any of it is read."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from app import limits
from app.api.problems import too_large


class AnnouncedSizeLimit:
    """Starlette's own limit, which also counts what arrives, answers these in plain text."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        announced = Headers(scope=scope).get("content-length", 0) if scope["type"] == "http" else 0
        app = too_large() if int(announced) > limits.BODY_BYTES.most else self.app
        await app(scope, receive, send)
