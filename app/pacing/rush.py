"""Whether requests are being read and routed, which tasks that need the GIL make way for.

A request lets go of the GIL at every system call, and would wait for it dozens of times.
"""

import math
import threading
import time

RECENT_SECONDS = 0.2


class Rush:
    """Only the event loop begins and ends one."""

    def __init__(self) -> None:
        self.requests: set[object] = set()
        self.is_over = threading.Event()
        self._began_at = -math.inf

    def was_recent(self) -> bool:
        return time.monotonic() - self._began_at < RECENT_SECONDS

    def begin(self, request: object) -> None:
        self.requests.add(request)
        self._began_at = time.monotonic()
        self.is_over.clear()

    def end(self, request: object) -> None:
        self.requests.discard(request)
        if not self.requests:
            self.is_over.set()


rush = Rush()
