"""Waits and streams. However many clients follow one thing, a process asks the database once."""

import asyncio
import re
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Header
from fastapi.concurrency import run_in_threadpool

from app.api import streams
from app.api.exchanges import exchange
from app.errors import NotFoundError
from app.storage.database import OUTAGES, Database

T = TypeVar("T")

LONGEST_SECONDS = 3600
# How soon a change that another process made is noticed.
POLL_SECONDS = 0.1


async def _seconds(
    prefer: Annotated[
        str, Header(description="`wait=SECONDS` answers as soon as the work ends.")
    ] = "",
) -> float:
    wish = re.search(r'\bwait\s*=\s*"?([0-9]+(?:\.[0-9]+)?)', prefer, re.IGNORECASE)
    return min(float(wish[1]), LONGEST_SECONDS) if wish else 0.0


Wait = Annotated[float, Depends(_seconds)]


class _Watch:
    def __init__(self, database: Database, topic: str, read: Callable[[], Any]) -> None:
        self.followers: set[asyncio.Event] = set()
        self.state: Any = None
        self.has_ended = False
        self.task = asyncio.create_task(self._run(database, topic, read))

    async def _run(self, database: Database, topic: str, read: Callable[[], Any]) -> None:
        """Until the thing is deleted, the server stops or the last follower leaves."""
        try:
            async with aclosing(database.signals.ticks(topic, POLL_SECONDS)) as ticks:
                async for _ in ticks:
                    with suppress(*OUTAGES):
                        before, self.state = self.state, await run_in_threadpool(read)
                        if self.state != before:
                            self._wake()
        except NotFoundError:
            pass
        finally:
            self.has_ended = True
            self._wake()

    def _wake(self) -> None:
        for follower in self.followers:
            follower.set()


_watches: dict[str, _Watch] = {}


async def changes(database: Database, topic: str, read: Callable[[], T]) -> AsyncGenerator[T]:
    """A reading, and then each one that differs. A slow follower skips to the latest."""
    watch = _watches[topic] = _watches.get(topic) or _Watch(database, topic, read)
    changed = asyncio.Event()
    watch.followers.add(changed)
    try:
        while not watch.has_ended:
            await streams.wait_in_line(exchange.get().task.owner)
            changed.clear()
            if watch.state is not None:
                yield watch.state
            await changed.wait()
    finally:
        watch.followers.discard(changed)
        if not watch.followers:
            watch.task.cancel()
            del _watches[topic]


async def until(seconds: float, states: AsyncGenerator[T], is_over: Callable[[T], bool]) -> None:
    """Holds no thread and no memory while it waits."""
    exchange.get().rest()
    async with aclosing(states):
        if seconds:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    async for state in states:
                        if await run_in_threadpool(is_over, state):
                            return
