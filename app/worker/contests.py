from collections.abc import Iterator
from contextlib import contextmanager

from app.storage.database import Database


@contextmanager
def stewarding(database: Database) -> Iterator[None]:
    yield
