"""Brings a database up to this release."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from dbos import DBOS
from filelock import FileLock
from sqlalchemy import Connection, func, select

import app
from app.storage.database import Database
from app.storage.rights import require_rights

ADVISORY_LOCK = 0x4152454E41


def alembic_config(connection: Connection) -> Config:
    package = Path(app.__file__).parent
    # A wheel carries the migrations inside the package. A checkout has them beside it.
    folder = next(f for f in (package / "migrations", package.parent / "migrations") if f.is_dir())
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    """Safe when several processes start together: one migrates while the others wait."""
    with _alone(database) as connection:
        command.upgrade(alembic_config(connection), "head")
    DBOS.migrate(database.secret_url)


@contextmanager
def _alone(database: Database) -> Iterator[Connection]:
    if not database.is_sqlite:
        with database.write() as connection:
            connection.execute(select(func.pg_advisory_xact_lock(ADVISORY_LOCK)))
            require_rights(connection)
            yield connection
        return
    # The switch to WAL does not wait for other connections, so a new file is opened under a lock.
    with FileLock(f"{database.url.database}.lock"), database.engine.connect() as connection:
        # With foreign keys on, rebuilding a table would delete the rows that refer to it.
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        yield connection
        connection.commit()
        connection.invalidate()
