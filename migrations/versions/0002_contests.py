"""Classes, contests, their entries and their leaderboards."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def required(name: str, *kind: object, **options: bool) -> sa.Column:
    return sa.Column(name, *kind, nullable=False, **options)


def of_a_contest() -> sa.Column:
    reference = sa.ForeignKey("contests.id", ondelete="CASCADE")
    return sa.Column("contest_id", sa.Text, reference, primary_key=True)


def upgrade() -> None:
    op.create_table(
        "classmates",
        sa.Column("key_id", sa.Text, sa.ForeignKey("keys.id"), primary_key=True),
        required("class_name", sa.Text, index=True),
    )
    op.create_table(
        "contests",
        sa.Column("id", sa.Text, primary_key=True),
        required("name", sa.Text, unique=True),
        required("owner_id", sa.Text, sa.ForeignKey("keys.id")),
        required("description", sa.Text),
        sa.Column("opens_at", sa.DateTime),
        sa.Column("closes_at", sa.DateTime),
        sa.Column("allowed_kinds", sa.JSON),
        sa.Column("quota", sa.Integer),
        required("work_limit", sa.Float),
        sa.Column("class_name", sa.Text),
        sa.Column("join_code", sa.Text),
        required("revealed", sa.Boolean),
        required("seed", sa.BigInteger),
        required("final_seed", sa.BigInteger),
        required("final_salt", sa.Text),
        required("phase", sa.Text, index=True),
        sa.Column("round_id", sa.Text),
        sa.Column("error", sa.Text),
        sa.Column("retry_at", sa.DateTime),
        required("board_version", sa.Integer),
        required("created_at", sa.DateTime),
        required("rules", sa.Text),
    )
    op.create_table(
        "entries",
        of_a_contest(),
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("entrant_id", sa.Text, sa.ForeignKey("keys.id")),
        required("version", sa.Integer),
        required("name", sa.Text),
        required("folded_name", sa.Text),
        required("status", sa.Text),
        required("failures", sa.Integer),
        sa.Column("error", sa.Text),
        sa.Column("behaviour", sa.Text),
        sa.Column("idempotency_key", sa.Text),
        sa.Column("request_digest", sa.Text),
        required("created_at", sa.DateTime),
        required("strategy", sa.Text),
        sa.UniqueConstraint("contest_id", "entrant_id", "idempotency_key"),
        sa.Index("ix_entries_contest_id_status", "contest_id", "status"),
    )
    op.create_table(
        "boards",
        of_a_contest(),
        sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
        required("content", sa.LargeBinary),
    )
