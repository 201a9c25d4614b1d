"""Adds quotas of storage and work limits in play, and gives each owner a queue of their own."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("keys", sa.Column("stored_bytes", sa.BigInteger))
    op.add_column("tournaments", sa.Column("quota", sa.BigInteger))
    op.add_column(
        "tournaments",
        sa.Column("schedule_bytes", sa.BigInteger, nullable=False, server_default="0"),
    )
    op.add_column("entries", sa.Column("work_limit", sa.Float))
    op.add_column("entries", sa.Column("seconds", sa.Float, nullable=False, server_default="0"))
    op.add_column("entries", sa.Column("met", sa.JSON))
