"""Which engine a tournament's results came from."""

from sqlalchemy import select

from app.storage.database import Database
from app.storage.tables import tournaments


def engine_that_played(database: Database, tournament_id: str) -> str | None:
    query = select(tournaments.c.engine).filter_by(id=tournament_id)
    with database.read() as connection:
        engine: str | None = connection.scalar(query)
    return engine
