"""Windows's event loop, made to survive clients that go away.

asyncio closes the listening socket for good if one connection is reset before it is accepted
(CPython issue 93821), so a browser's tab that closes at the wrong moment would end the service.
"""

import asyncio
import socket
import sys
from typing import Any

assert sys.platform == "win32"

PAUSE_SECONDS = 0.001
# ERROR_UNEXP_NET_ERR and ERROR_NETNAME_DELETED, which Python does not count as a `ConnectionError`.
_CLIENT_GONE = (59, 64)


class _Proactor(asyncio.IocpProactor):
    def accept(self, listener: socket.socket) -> asyncio.Future[Any]:
        return asyncio.ensure_future(self._accept_next(listener))

    async def _accept_next(self, listener: socket.socket) -> Any:
        while True:
            try:
                return await super().accept(listener)
            except OSError:
                if listener.fileno() == -1:
                    raise
                await asyncio.sleep(PAUSE_SECONDS)


class Loop(asyncio.ProactorEventLoop):
    def __init__(self) -> None:
        super().__init__(_Proactor())

    def default_exception_handler(self, context: dict[str, Any]) -> None:
        error = context.get("exception")
        is_reset = isinstance(error, ConnectionResetError)
        if not (is_reset or getattr(error, "winerror", None) in _CLIENT_GONE):
            super().default_exception_handler(context)
