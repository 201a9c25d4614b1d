"""What a Postgres role needs, since it both makes the tables and uses them."""

from alembic.util import CommandError
from sqlalchemy import Connection, text

# Without USAGE on any schema of the search path, there is no current one.
# The tables that record migrations stand for the others, which one role made with them.
LACKING = text("""
    WITH ours (schema, migrations) AS (
        VALUES
            (coalesce(current_schema(), 'public'), 'alembic_version'),
            ('dbos', 'dbos_migrations')
    )
    SELECT 'CREATE on the database'
    WHERE to_regnamespace('dbos') IS NULL
        AND NOT has_database_privilege(current_database(), 'CREATE')
    UNION ALL
    SELECT privilege || ' on the schema ' || schema
    FROM ours JOIN pg_namespace ON nspname = schema, unnest(ARRAY['USAGE', 'CREATE']) AS privilege
    WHERE NOT has_schema_privilege(pg_namespace.oid, privilege)
    UNION ALL
    SELECT 'ownership of the tables in ' || schema
    FROM ours JOIN pg_tables ON (schemaname, tablename) = (schema, migrations)
    WHERE NOT pg_has_role(tableowner, 'USAGE')
""")


def require_rights(connection: Connection) -> None:
    """Names all that is lacking, before anything is made. Postgres would name only the first."""
    if lacking := connection.scalars(LACKING).all():
        raise CommandError(f"the role lacks {', '.join(sorted(lacking))}")
