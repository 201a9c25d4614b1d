"""Connections and transactions, alike on SQLite and Postgres."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property
from typing import Any

import sqlalchemy
from dbos import DBOSClient, DBOSPortableJSONSerializer
from sqlalchemy import Connection, Executable, Row, Table, event, exc
from sqlalchemy.dialects import postgresql, sqlite

from app.pacing import unpaced
from app.storage.signals import Signals

APPLICATION = "expert-arena"
BUSY_SECONDS = 30
# What a database that is down, full or overloaded raises. Trying again later can succeed.
OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError)
_END_FROZEN = sqlalchemy.text("""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user
        AND state = 'active' AND wait_event = 'ClientRead'
        AND query_start < now() - make_interval(secs => :seconds)
""")


class Database:
    def __init__(self, url: str) -> None:
        self.url = sqlalchemy.make_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.signals = Signals()
        options: dict[str, Any] = {"connect_args": {"timeout": BUSY_SECONDS}, "max_overflow": -1}
        if not self.is_sqlite:
            self.url = self.url.set(drivername="postgresql+psycopg")
            options = {"connect_args": {"connect_timeout": 5}, "pool_pre_ping": True}
        # An error would otherwise quote its statement's values, and so put secrets in the log.
        self.engine = sqlalchemy.create_engine(
            self.url, pool_size=8, hide_parameters=True, **options
        )
        event.listen(
            self.engine, "connect", _prepare_sqlite if self.is_sqlite else _prepare_postgres
        )
        # SQLite's own wait for its one writer is a series of sleeps. A lock hands over at once.
        self._writer = threading.Lock() if self.is_sqlite else nullcontext()

    @property
    def secret_url(self) -> str:
        return self.url.render_as_string(hide_password=False)

    @cached_property
    def jobs(self) -> DBOSClient:
        return DBOSClient(
            system_database_engine=self.engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            lazy=True,
        )

    def read(self) -> Connection:
        """A connection on which each statement sees the latest commit."""
        # Without BEGIN and ROLLBACK, a read on Postgres takes half the round trips.
        options: dict[str, Any] = {} if self.is_sqlite else {"isolation_level": "AUTOCOMMIT"}
        return self.engine.connect().execution_options(**options)

    def rows(self, query: Executable) -> Sequence[Row[*tuple[Any, ...]]]:
        with self.read() as connection:
            return connection.execute(query).all()

    def one(self, query: Executable, missing: Exception) -> Row[*tuple[Any, ...]]:
        for row in self.rows(query):
            return row
        raise missing

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. The signals raised in it are sent once it has committed."""
        with unpaced(), self._writer, self.engine.begin() as connection:
            if self.is_sqlite:
                # A transaction that read first would fail as "locked" instead of waiting.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            topics: set[str] = set()
            connection.info["topics"] = topics
            yield connection
        for topic in topics:
            self.signals.send(topic)

    def give_back_space(self) -> None:
        """After a large deletion. Postgres reuses the space once autovacuum has passed."""
        if self.is_sqlite:
            with self._writer, self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def end_frozen_statements(self, seconds: float) -> None:
        """Postgres has no timeout for a client that stops halfway through sending one."""
        if not self.is_sqlite:
            self.rows(_END_FROZEN.bindparams(seconds=seconds))

    def close(self) -> None:
        self.engine.dispose()


def signal(connection: Connection, topic: str) -> None:
    connection.info["topics"].add(topic)


def insert_if_new(connection: Connection, table: Table, **values: Any) -> bool:
    dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
    statement = dialect.insert(table).values(values).on_conflict_do_nothing()
    return connection.execute(statement.returning(*table.primary_key)).first() is not None


def _prepare_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    connection.isolation_level = None
    if connection.execute("PRAGMA page_count").fetchone() == (0,):
        # Histories are large values, and deleting them should shrink the file.
        connection.executescript("PRAGMA page_size=16384; PRAGMA auto_vacuum=FULL")
    connection.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=FAST;"
        "PRAGMA journal_size_limit=67108864"
    )


def _prepare_postgres(connection: Any, _: Any) -> None:
    # A frozen process must not keep its locks, or the others could not take over its work.
    connection.execute("SET idle_in_transaction_session_timeout = '15s'")
    connection.commit()
