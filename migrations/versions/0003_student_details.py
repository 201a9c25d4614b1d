"""A classmate's student number and e-mail."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("classmates", sa.Column("student_id", sa.Text))
    op.add_column("classmates", sa.Column("email", sa.Text))
