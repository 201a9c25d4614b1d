"""Run by Alembic on the connection that `app.storage.migrate` hands it."""

from alembic import context

from app.storage.contest_tables import contests

# Through the last module of tables, so that all of them have been declared.
metadata = contests.metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
    # On SQLite, DBOS keeps its own tables in the same file.
    include_name=lambda name, kind, _: kind != "table" or name in metadata.tables,
)
with context.begin_transaction():
    context.run_migrations()
