"""A tournament's large values. Each is written once, so a process may keep what it has read."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from cachetools import LRUCache
from sqlalchemy import Connection, select

from app.errors import NotFoundError
from app.storage import blobs
from app.storage.database import Database, insert_if_new
from app.storage.tables import documents

T = TypeVar("T")

KEPT_BYTES = 128 * 2**20
_kept: LRUCache[Hashable, tuple[Any, int]] = LRUCache(KEPT_BYTES, getsizeof=lambda item: item[1])
_making: dict[Hashable, threading.Lock] = {}
_lock = threading.Lock()


def kept(key: Hashable, make: Callable[[], tuple[T, int]]) -> T:
    """A value that never changes. `make` gives it and its size, in one thread at a time."""
    with _lock:
        making = _making.setdefault(key, threading.Lock())
    try:
        with making:
            with _lock:
                item = _kept.get(key)
            if item is None:
                value, size = make()
                item = value, min(size + 2**12, KEPT_BYTES // 2)
                with _lock:
                    _kept[key] = item
            return cast(T, item[0])
    finally:
        with _lock:
            _making.pop(key, None)


def save(connection: Connection, tournament_id: str, name: str, content: bytes) -> None:
    insert_if_new(connection, documents, tournament_id=tournament_id, name=name, content=content)


def load(database: Database, tournament_id: str, name: str) -> tuple[Any, blobs.Arrays]:
    query = select(documents.c.content).filter_by(tournament_id=tournament_id, name=name)
    with database.read() as connection:
        content = connection.scalar(query)
    if content is None:
        raise NotFoundError(f"tournament {tournament_id} has no {name}")
    return blobs.decode(content)
