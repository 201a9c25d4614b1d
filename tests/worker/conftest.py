import pytest

from app.storage.database import Database
from app.storage.migrate import migrate


@pytest.fixture
def database(database_url, tmp_path):
    """With no worker, so that a round ends only when the test ends it."""
    database = Database(database_url or f"sqlite:///{tmp_path}/arena.db")
    migrate(database)
    yield database
    database.close()
