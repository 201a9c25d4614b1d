"""Gives each answer a request id and safe headers, and logs and times it."""

import logging
import re
import secrets
import time

from prometheus_client import Histogram
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.logs import request_id

log = logging.getLogger("app.requests")

LATENCY = Histogram(
    "arena_request_seconds", "Time until an answer begins", ["route", "status"], registry=None
)
POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
SAFE_HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
}
STATIC_FILES = ("/static/", "/static-offline-docs/")
# Swagger UI starts itself from an inline script.
DOCS_HEADERS = SAFE_HEADERS | {
    "Content-Security-Policy": f"{POLICY}; script-src 'self' 'unsafe-inline'"
}


class Observing:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        given = Headers(scope=scope).get("x-request-id", "")
        this_id = given if re.fullmatch(r"[A-Za-z0-9._-]{1,64}", given) else secrets.token_hex(8)
        request_id.set(this_id)
        # Before a proxy's sub-path is put back.
        began, path = time.perf_counter(), scope["path"]

        async def send_observed(message: Message) -> None:
            if message["type"] == "http.response.start":
                safe = DOCS_HEADERS if path == "/docs" else SAFE_HEADERS
                headers = MutableHeaders(scope=message)
                headers.update({**safe, "X-Request-Id": this_id})
                # Any other answer may be one person's, which no cache may show to the next.
                if not (path.startswith(STATIC_FILES) and message["status"] < 400):
                    headers["Cache-Control"] = "no-store"
                seconds, status = time.perf_counter() - began, message["status"]
                LATENCY.labels(getattr(scope.get("route"), "name", "none"), status).observe(seconds)
                # Neither headers nor the query are logged, so no key or join code is.
                about = {"method": scope["method"], "path": scope["path"], "status": status}
                log.info("answered", extra=about | {"ms": round(1000 * seconds, 1)})
            await send(message)

        return await self.app(scope, receive, send_observed)
