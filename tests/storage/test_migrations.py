from alembic import command

from app.storage.database import Database
from app.storage.migrate import alembic_config, migrate


def test_the_migrations_build_the_declared_tables(database_url, tmp_path):
    database = Database(database_url or f"sqlite:///{tmp_path / '100%.db'}")
    migrate(database)
    migrate(database)
    with database.write() as connection:
        assert command.check(alembic_config(connection)) is None
