"""Event streams and requests that wait stay open, so there can only be so many."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from app import limits
from app.errors import TooManyError

_open: Counter[str] = Counter()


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
