"""The tables of classes and contests. A change here needs a migration."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from app.storage.tables import Moment, flag, metadata, now, required

# A class is the keys that one issuer has made under one name.
classmates = Table(
    "classmates",
    metadata,
    Column("key_id", Text, ForeignKey("keys.id"), primary_key=True),
    required("class_name", Text, index=True),
    Column("student_id", Text),
    Column("email", Text),
)

contests = Table(
    "contests",
    metadata,
    Column("id", Text, primary_key=True),
    required("name", Text, unique=True),
    required("owner_id", Text, ForeignKey("keys.id")),
    required("description", Text),
    Column("opens_at", Moment),
    Column("closes_at", Moment),
    Column("allowed_kinds", JSON),
    Column("quota", Integer),
    required("work_limit", Float),
    Column("class_name", Text),
    Column("join_code", Text),
    required("revealed", Boolean),
    required("seed", BigInteger),
    required("final_seed", BigInteger),
    required("final_salt", Text),
    # "live", then "final" once the final has been queued, then "finished".
    required("phase", Text, default="live", index=True),
    # The tournament in play, if there is one.
    Column("round_id", Text),
    Column("error", Text),
    Column("retry_at", Moment),
    required("board_version", Integer, default=0),
    required("created_at", Moment, default=now),
    required("rules", Text),
    flag("public"),
    flag("show_names"),
    Column("failure_action", Text),
    # The engine that played the board's matches. Null while they are by outdated rules.
    Column("engine", Text),
)


def _of_a_contest() -> Column[str]:
    reference = ForeignKey("contests.id", ondelete="CASCADE")
    return Column("contest_id", Text, reference, primary_key=True)


# Numbered within their contest. A house strategy is an entry without an entrant.
entries = Table(
    "entries",
    metadata,
    _of_a_contest(),
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("entrant_id", Text, ForeignKey("keys.id")),
    required("version", Integer),
    required("name", Text),
    required("folded_name", Text),
    required("status", Text, default="queued"),
    required("failures", Integer, default=0),
    Column("error", Text),
    Column("behaviour", Text),
    Column("idempotency_key", Text),
    Column("request_digest", Text),
    required("created_at", Moment, default=now),
    required("strategy", Text),
    Column("fault", JSON),
    # The contest's when it was accepted. The house, and entries from 0.1.0, have none.
    Column("work_limit", Float),
    # What its matches against one opponent are expected to take.
    required("seconds", Float, server_default="0"),
    # For a slow entry, the round in which it has met each rival so far.
    Column("met", JSON(none_as_null=True)),
    UniqueConstraint("contest_id", "entrant_id", "idempotency_key"),
    Index(None, "contest_id", "status"),
)

# Each version is written once. The latest few are kept, for readers in the middle of paging.
boards = Table(
    "boards",
    metadata,
    _of_a_contest(),
    Column("version", Integer, primary_key=True, autoincrement=False),
    required("content", LargeBinary),
)
