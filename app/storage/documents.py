"""A tournament's large values, each written once."""

from typing import Any

from sqlalchemy import Connection, select

from app.errors import NotFoundError
from app.storage import blobs
from app.storage.database import Database, insert_if_new
from app.storage.tables import documents


def save(connection: Connection, tournament_id: str, name: str, content: bytes) -> None:
    insert_if_new(connection, documents, tournament_id=tournament_id, name=name, content=content)


def load(database: Database, tournament_id: str, name: str) -> tuple[Any, blobs.Arrays]:
    query = select(documents.c.content).filter_by(tournament_id=tournament_id, name=name)
    missing = NotFoundError(f"tournament {tournament_id} has no {name}")
    return blobs.decode(database.one(query, missing).content)


def find(database: Database, tournament_id: str, name: str) -> Any:
    """The value of one that only some tournaments have, or None."""
    try:
        return load(database, tournament_id, name)[0]
    except NotFoundError:
        return None
