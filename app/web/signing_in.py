"""Trades a key for the cookie with which pages are read. Writes still need the key itself."""

import time

from fastapi import Request, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from app.api import proxies
from app.api.dependencies import Db, Writer
from app.api.routing import Router, quick
from app.errors import UnauthorizedError
from app.services.people import cookies, tickets
from app.web.rendering import Search, Visit

router = Router()

COOKIE_SECONDS = 180 * 24 * 3600
SIGNED_OUT = "arena_signed_out"


class SignedOut:
    """Ignores the cookie of a browser that signed out while the server could not be reached.

    A script cannot remove that cookie, so it sets another.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        signed_out = proxies.cookie_name(scope, SIGNED_OUT)
        if scope["type"] == "http" and signed_out in Request(scope).cookies:
            others = [header for header in scope["headers"] if header[0] != b"cookie"]
            scope["headers"] = [*others, (b"cookie", f"{signed_out}=1".encode())]
        await self.app(scope, receive, send)


def _bearer(request: Request) -> str:
    return request.headers.get("authorization", "").partition(" ")[2].strip()


def _cookie_path(request: Request) -> str:
    return proxies.root_of(request.scope) + "/"


def _drop(request: Request, response: Response, cookie: str) -> None:
    response.delete_cookie(proxies.cookie_name(request.scope, cookie), _cookie_path(request))


def _drop_signed_out(request: Request, response: Response) -> None:
    if proxies.cookie_name(request.scope, SIGNED_OUT) in request.cookies:
        _drop(request, response, SIGNED_OUT)


@router.get("/sign-in")
@quick
def sign_in_page(request: Request, database: Db, contest: Search = "") -> Response:
    shown = request.cookies.get(proxies.cookie_name(request.scope, cookies.COOKIE))
    viewer = cookies.holder(database, request.app.state.admin_key, shown) if shown else None
    return Visit(request, viewer).page("sign_in", problem=None, contest_name=contest)


@router.post("/session", status_code=204)
@quick
def sign_in(request: Request, response: Response, caller: Writer) -> None:
    # The browser knows that it uses TLS, even if the proxy in front does not say so.
    origin = request.headers.get("origin", "")
    response.set_cookie(
        proxies.cookie_name(request.scope, cookies.COOKIE),
        cookies.issue(request.app.state.admin_key, caller, _bearer(request)),
        COOKIE_SECONDS,
        path=_cookie_path(request),
        secure=request.url.scheme == "https" or origin.startswith("https://"),
        httponly=True,
        samesite="strict",
    )
    _drop_signed_out(request, response)


@router.post("/session/ticket")
@quick
def trade_ticket(request: Request) -> dict[str, str]:
    admin_key = request.app.state.admin_key
    advice = "give the admin key, or start the server again for a new link"
    if not proxies.is_from_this_machine(request.scope):
        raise UnauthorizedError(f"this link works only on the server's own machine: {advice}")
    if not tickets.is_good(admin_key, _bearer(request), time.time()):
        raise UnauthorizedError(f"this link has expired, or is another server's: {advice}")
    return {"key": admin_key}


@router.delete("/session", status_code=204)
@quick
def sign_out(request: Request, response: Response) -> None:
    _drop(request, response, cookies.COOKIE)
    _drop_signed_out(request, response)
