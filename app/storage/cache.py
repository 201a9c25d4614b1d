"""Values that never change once they are written, kept in one bounded cache for each process."""

import threading
from collections.abc import Callable, Hashable
from operator import itemgetter
from typing import Any, TypeVar, cast

from cachetools import LRUCache, cached

T = TypeVar("T")

KEPT_BYTES = 128 * 2**20


@cached(LRUCache(KEPT_BYTES, itemgetter(1)), lambda key, _: key, condition=threading.Condition())
def _with_size(key: Hashable, make: Callable[[], tuple[Any, int]]) -> tuple[Any, int]:
    value, size = make()
    # A large value is too dear to make for every batch. Two are kept, or one if it is huge.
    return value, min(size + 2**12, KEPT_BYTES * (2 if size < 2 * KEPT_BYTES else 3) // 4)


def kept(key: Hashable, make: Callable[[], tuple[T, int]]) -> T:
    """`make` gives the value and its size, in one thread at a time."""
    return cast(T, _with_size(key, make)[0])
