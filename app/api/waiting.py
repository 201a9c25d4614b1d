"""`Prefer: wait=SECONDS`, of RFC 7240."""

import re
import time
from collections.abc import Callable
from contextlib import aclosing
from typing import Annotated, TypeVar

from fastapi import Depends, Header
from fastapi.concurrency import run_in_threadpool

from app.storage.database import Database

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


async def until(
    database: Database,
    topic: str,
    seconds: float,
    read: Callable[[], T],
    is_over: Callable[[T], bool],
) -> T:
    """The first reading that is over, or else the last in that time. It holds no thread between."""
    deadline = time.monotonic() + seconds
    async with aclosing(database.signals.ticks(topic, POLL_SECONDS)) as ticks:
        async for _ in ticks:
            value = await run_in_threadpool(read)
            if is_over(value) or time.monotonic() >= deadline:
                break
    return value
