"""Keys, definitions, tournaments and their results."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def required(name: str, *kind: object, **options: object) -> sa.Column:
    return sa.Column(name, *kind, nullable=False, **options)


def of_a_tournament() -> sa.Column:
    reference = sa.ForeignKey("tournaments.id", ondelete="CASCADE")
    return sa.Column("tournament_id", sa.Text, reference, primary_key=True)


def create_batch_results(name: str, *columns: sa.Column) -> None:
    op.create_table(
        name,
        sa.Column("tournament_id", sa.Text, primary_key=True),
        sa.Column("batch", sa.Integer, primary_key=True),
        *columns,
        required("content", sa.LargeBinary),
        sa.ForeignKeyConstraint(
            ["tournament_id", "batch"],
            ["batches.tournament_id", "batches.number"],
            ondelete="CASCADE",
        ),
    )


def upgrade() -> None:
    op.create_table(
        "keys",
        sa.Column("id", sa.Text, primary_key=True),
        required("name", sa.Text),
        required("role", sa.Text),
        sa.Column("digest", sa.Text, unique=True),
        sa.Column("issuer_id", sa.Text, sa.ForeignKey("keys.id")),
        required("created_at", sa.DateTime),
        sa.Column("revoked_at", sa.DateTime),
        required("turns_played", sa.BigInteger, server_default="0"),
    )
    # The admin's secret is a setting. Its row is what its possessions refer to.
    op.execute(
        "INSERT INTO keys (id, name, role, created_at)"
        " VALUES ('admin', 'admin', 'admin', CURRENT_TIMESTAMP)"
    )
    op.create_table(
        "definitions",
        sa.Column("collection", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True),
        required("folded_name", sa.Text, index=True),
        required("owner_id", sa.Text, sa.ForeignKey("keys.id")),
        required("kind", sa.Text),
        required("description", sa.Text),
        required("created_at", sa.DateTime),
        required("definition", sa.Text),
    )
    op.create_table(
        "tournaments",
        sa.Column("id", sa.Text, primary_key=True),
        required("owner_id", sa.Text, sa.ForeignKey("keys.id")),
        sa.Column("contest_id", sa.Text, index=True),
        sa.Column("idempotency_key", sa.Text),
        sa.Column("request_digest", sa.Text),
        required("status", sa.Text),
        sa.Column("error", sa.Text),
        required("summary", sa.Text),
        required("engine", sa.Text),
        required("seconds", sa.Float),
        required("turns_total", sa.BigInteger),
        required("turns_done", sa.BigInteger),
        required("batches_left", sa.Integer),
        required("batches_sent", sa.Integer),
        required("created_at", sa.DateTime),
        sa.Column("finished_at", sa.DateTime),
        sa.UniqueConstraint("owner_id", "idempotency_key"),
        sa.Index(None, "status", "owner_id"),
    )
    op.create_table(
        "documents",
        of_a_tournament(),
        sa.Column("name", sa.Text, primary_key=True),
        required("content", sa.LargeBinary),
    )
    op.create_table(
        "batches",
        of_a_tournament(),
        sa.Column("number", sa.Integer, primary_key=True),
        *(
            required(f"{axis}_{end}", sa.Integer)
            for axis in ("row", "column", "repetition")
            for end in ("start", "stop")
        ),
        required("turns", sa.BigInteger),
        required("turns_done", sa.BigInteger),
        required("lane", sa.Text),
        required("state", sa.Text),
        sa.Column("workflow_id", sa.Text),
        required("attempt", sa.Integer),
        required("failures", sa.Integer),
        required("deaths", sa.Integer),
        sa.Index(None, "state", "tournament_id", "lane", "number"),
    )
    create_batch_results("scores")
    create_batch_results("chunks", sa.Column("stop", sa.BigInteger, primary_key=True))
    op.create_table(
        "workers",
        sa.Column("id", sa.Text, primary_key=True),
        required("threads", sa.Integer),
        required("engines", sa.Text),
        required("beats", sa.BigInteger),
    )
    if op.get_bind().dialect.name == "postgresql":
        # These are compressed already, so Postgres need not try.
        for table in ("documents", "scores", "chunks"):
            op.execute(f"ALTER TABLE {table} ALTER COLUMN content SET STORAGE EXTERNAL")
