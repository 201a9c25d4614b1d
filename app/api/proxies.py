"""What a proxy in front says about a request, beyond what uvicorn takes from trusted ones."""

import ipaddress

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

FORWARDING = ("forwarded", "x-forwarded-for", "x-forwarded-proto", "x-real-ip", "via")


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
