"""Event streams and requests that wait stay open, so there can only be so many."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from app import limits
from app.errors import TooManyError

GAP_SECONDS = 0.002

_open: Counter[str] = Counter()
_next_at: dict[str, float] = {}


@contextmanager
def counted(owner: str) -> Iterator[None]:
    """An owner leaves more places free than it has, so a few cannot take them all."""
    if _open[owner] >= limits.STREAMS_PER_OWNER.most:
        raise TooManyError(f"this would pass {limits.STREAMS_PER_OWNER}")
    if _open[owner] >= limits.STREAMS.most - _open.total():
        raise TooManyError(f"this would pass your share of {limits.STREAMS}")
    _open[owner] += 1
    try:
        yield
    finally:
        _open[owner] -= 1
        if not _open[owner]:
            del _open[owner]
            _next_at.pop(owner, None)


async def wait_in_line(owner: str) -> None:
    """An owner's streams are told of a change one by one: all at once would hold the event loop."""
    if _open[owner] > 1:
        now = time.monotonic()
        at = max(_next_at.get(owner, now), now)
        _next_at[owner] = at + GAP_SECONDS
        await asyncio.sleep(at - now)
