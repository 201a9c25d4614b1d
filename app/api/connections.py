"""Ends connections that hold a place and say nothing, or read nothing."""

import asyncio
import socket
from contextlib import suppress

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from app import limits

# Longer than a proxy keeps an idle connection, so that the proxy is the one to close it.
KEEP_ALIVE_SECONDS = 75
STALLED_SECONDS = 20
UNSENT_BYTES = 2**17


class Connection(HttpToolsProtocol):
    """uvicorn times only the silence after an answer, and any byte ends that."""

    _head_timer: asyncio.TimerHandle | None = None
    _write_timer: asyncio.TimerHandle | None = None
    _head_bytes = 0

    def _expect_head(self, seconds: float | None) -> None:
        if self._head_timer:
            self._head_timer.cancel()
        self._head_timer = self.loop.call_later(seconds, self.transport.abort) if seconds else None
        self._head_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_head(STALLED_SECONDS)
        # The system would buffer megabytes, and a slow reader would seem to read nothing.
        if hasattr(socket, "TCP_NOTSENT_LOWAT"):
            with suppress(OSError):
                option = socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, UNSENT_BYTES
                transport.get_extra_info("socket").setsockopt(*option)

    def data_received(self, data: bytes) -> None:
        # The rest of a body that was refused is dropped as it comes.
        is_head = self.cycle is None or not self.cycle.more_body
        cycle = self.cycle
        super().data_received(data)
        if is_head and self.cycle is cycle:
            self._head_bytes += len(data)
            if self._head_bytes > limits.HEAD_BYTES.most:
                self.send_400_response(f"This is past {limits.HEAD_BYTES}.")

    def on_headers_complete(self) -> None:
        self._expect_head(None)
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        super().on_message_complete()
        self.cycle.more_body = False

    def on_response_complete(self) -> None:
        if not self.pipeline:
            self._expect_head(KEEP_ALIVE_SECONDS + STALLED_SECONDS)
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._write_timer = self.loop.call_later(STALLED_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._write_timer:
            self._write_timer.cancel()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._expect_head(None)
        if self._write_timer:
            self._write_timer.cancel()
