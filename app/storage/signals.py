"""Tells the waiting parts of this process that something has been committed."""

import asyncio
import threading
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import contextmanager, suppress


class Signals:
    """Only a short cut: other processes send none, so whoever listens also polls."""

    def __init__(self) -> None:
        self._listeners: dict[str, set[Callable[[], object]]] = defaultdict(set)
        self._lock = threading.Lock()
        self.closing = False
        """Set as the process begins to stop, which ends every wait."""

    def send(self, topic: str) -> None:
        with self._lock:
            listeners = list(self._listeners.get(topic, ()))
        for listener in listeners:
            listener()

    @contextmanager
    def listening(self, topic: str, listener: Callable[[], object]) -> Iterator[None]:
        with self._lock:
            self._listeners[topic].add(listener)
        try:
            yield
        finally:
            with self._lock:
                self._listeners[topic].discard(listener)
                if not self._listeners[topic]:
                    del self._listeners[topic]

    async def ticks(self, topic: str, every: float) -> AsyncGenerator[None]:
        """Yields at once, and then on each signal or after `every` seconds without one."""
        signalled, loop = asyncio.Event(), asyncio.get_running_loop()
        with self.listening(topic, lambda: loop.call_soon_threadsafe(signalled.set)):
            yield
            while not self.closing:
                with suppress(TimeoutError):
                    await asyncio.wait_for(signalled.wait(), every)
                signalled.clear()
                yield
