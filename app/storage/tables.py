"""The tables of definitions and tournaments. A change here needs a migration."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
    text,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class Moment(TypeDecorator[datetime]):
    """A time in UTC, on SQLite too, which keeps no zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


def required(name: str, *kind: Any, **options: Any) -> Column[Any]:
    return Column(name, *kind, nullable=False, **options)


def flag(name: str) -> Column[bool]:
    return required(name, Boolean, server_default=false())


keys = Table(
    "keys",
    metadata,
    Column("id", Text, primary_key=True),
    required("name", Text),
    required("role", Text),
    Column("digest", Text, unique=True),
    Column("issuer_id", Text, ForeignKey("keys.id")),
    required("created_at", Moment, default=now),
    Column("revoked_at", Moment),
    required("turns_played", BigInteger, server_default="0"),
    # At least what it stores, since a deletion leaves this alone. Null until it is first counted.
    Column("stored_bytes", BigInteger),
)

_PUBLISHED = text("public AND version = 1")

definitions = Table(
    "definitions",
    metadata,
    Column("collection", Text, primary_key=True),
    Column("owner_id", Text, ForeignKey("keys.id"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("version", Integer, primary_key=True),
    required("folded_name", Text, index=True),
    required("kind", Text),
    required("description", Text),
    required("created_at", Moment, default=now),
    required("definition", Text),
    # The same in every version.
    flag("public"),
    # For each name by which a learner gives a stored expert, that one's owner and its own name.
    required("experts", Text, server_default="{}"),
    # A copy of the matrix game that a strategy was made for.
    Column("game_name", Text),
    Column("game", Text),
    Index(
        "ix_definitions_published",
        "collection",
        "name",
        unique=True,
        sqlite_where=_PUBLISHED,
        postgresql_where=_PUBLISHED,
    ),
)

tournaments = Table(
    "tournaments",
    metadata,
    Column("id", Text, primary_key=True),
    required("owner_id", Text, ForeignKey("keys.id")),
    # A contest's tournaments are reached only through the contest, which decides who sees what.
    Column("contest_id", Text, index=True),
    Column("idempotency_key", Text),
    Column("request_digest", Text),
    required("status", Text),
    Column("error", Text),
    required("summary", Text),
    required("engine", Text),
    required("seconds", Float),
    required("turns_total", BigInteger),
    required("turns_done", BigInteger, default=0),
    required("batches_left", Integer),
    required("batches_sent", Integer, default=0),
    required("created_at", Moment, default=now),
    Column("finished_at", Moment),
    flag("public"),
    # Its owner's quota of storage, if it is held to one.
    Column("quota", BigInteger),
    # What a process needs to hold its schedule.
    required("schedule_bytes", BigInteger, server_default="0"),
    UniqueConstraint("owner_id", "idempotency_key"),
    Index(None, "status", "owner_id"),
    Index(None, "owner_id", "id"),
    Index(None, "public", "id"),
)


def _of_a_tournament() -> Column[str]:
    reference = ForeignKey("tournaments.id", ondelete="CASCADE")
    return Column("tournament_id", Text, reference, primary_key=True)


# A tournament's large values, each written once: its setup, layout, standings and so on.
documents = Table(
    "documents",
    metadata,
    _of_a_tournament(),
    Column("name", Text, primary_key=True),
    required("content", LargeBinary),
)

# A tile of a tournament, as a job: waiting, then queued, then done.
batches = Table(
    "batches",
    metadata,
    _of_a_tournament(),
    Column("number", Integer, primary_key=True),
    *(
        required(f"{axis}_{end}", Integer)
        for axis in ("row", "column", "repetition")
        for end in ("start", "stop")
    ),
    required("turns", BigInteger),
    required("turns_done", BigInteger, default=0),
    required("lane", Text),
    required("state", Text, default="waiting"),
    Column("workflow_id", Text),
    required("attempt", Integer, default=0),
    required("failures", Integer, default=0),
    required("deaths", Integer, default=0),
    Index(None, "state", "tournament_id", "lane", "number"),
)


def _of_a_batch(name: str, *columns: Column[Any]) -> Table:
    return Table(
        name,
        metadata,
        Column("tournament_id", Text, primary_key=True),
        Column("batch", Integer, primary_key=True),
        *columns,
        required("content", LargeBinary),
        ForeignKeyConstraint(
            ["tournament_id", "batch"],
            ["batches.tournament_id", "batches.number"],
            ondelete="CASCADE",
        ),
    )


scores = _of_a_batch("scores")
chunks = _of_a_batch("chunks", Column("stop", BigInteger, primary_key=True))

workers = Table(
    "workers",
    metadata,
    Column("id", Text, primary_key=True),
    required("threads", Integer),
    required("engine", Text),
    required("beats", BigInteger, default=0),
)
