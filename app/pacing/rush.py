"""Whether requests are being read and routed, which tasks that need the GIL make way for.

A request lets go of the GIL at every system call, and would wait for it dozens of times.
"""

import threading


class Rush:
    """Only the event loop begins and ends one."""

    def __init__(self) -> None:
        self.requests: set[object] = set()
        self.is_over = threading.Event()

    def begin(self, request: object) -> None:
        self.requests.add(request)
        self.is_over.clear()

    def end(self, request: object) -> None:
        self.requests.discard(request)
        if not self.requests:
            self.is_over.set()


rush = Rush()
