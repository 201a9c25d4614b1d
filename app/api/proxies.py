"""What a proxy in front says about a request, beyond what uvicorn takes from trusted ones."""

import ipaddress
import re
from urllib.parse import quote

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from app.api.problems import refusal

PREFIX = "x-forwarded-prefix"
FORWARDING = ("forwarded", "x-forwarded-for", "x-forwarded-proto", PREFIX, "x-real-ip", "via")
# Nothing that a link or a cookie would have to escape, or that could lead to another host.
SUB_PATH = re.compile(r"(/[\w~-][\w.~-]*)*/?", re.ASCII)


class Forwarded:
    """With `behind_proxy`, nothing else can connect, whatever address the proxy seems to have."""

    def __init__(self, app: ASGIApp, behind_proxy: bool) -> None:
        self.app, self.behind_proxy = app, behind_proxy

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            # Believed from anyone: one who lies changes only their own links and cookie.
            if headers.get("x-forwarded-proto", "").partition(",")[0].strip().lower() == "https":
                scope["scheme"] = "https"
            # The proxy adds the last address. Any before it are the client's own claim.
            last = ",".join(headers.getlist("x-forwarded-for")).rpartition(",")[2].strip()
            if self.behind_proxy and last:
                scope["client"] = (last, 0)
        await self.app(scope, receive, send)


class SubPath:
    """Puts back the start of the path that a proxy took off, so that links begin with it.

    It is believed from anyone, like the scheme.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (prefix := Headers(scope=scope).get(PREFIX)):
            if not SUB_PATH.fullmatch(prefix):
                cause = "X-Forwarded-Prefix must be a path like /arena, of letters, digits and -._~"
                return await refusal(400, cause)(scope, receive, send)
            scope["root_path"] = root = prefix.removesuffix("/")
            scope["path"] = root + scope["path"]
            scope["raw_path"] = root.encode() + scope["raw_path"]
        return await self.app(scope, receive, send)


def root_of(scope: Scope) -> str:
    """The sub-path, such as `/arena`, or nothing. Within a mount, `root_path` is longer."""
    return str(scope.get("app_root_path", scope.get("root_path", "")))


def cookie_name(scope: Scope, name: str) -> str:
    """One for each sub-path, since a browser also sends the cookies of the paths above."""
    return name + quote(root_of(scope), safe="")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def is_from_this_machine(scope: Scope) -> bool:
    """And not passed on by a proxy that runs on it."""
    headers = Headers(scope=scope)
    if any(name in headers for name in FORWARDING) or not scope.get("client"):
        return False
    client: str = scope["client"][0]
    return is_loopback(client) or client == scope["server"][0]
