"""The rights that the manual grants are enough, and each one that is lacking is named."""

import psycopg
import pytest
from alembic.util import CommandError

from app.storage.database import Database
from app.storage.migrate import migrate
from harness.servers import Process
from tests.contests import Contest, constant
from tests.deployment import manual


class Role:
    """With the manual's rights, on a database that gives nothing to anyone else."""

    def __init__(self, postgres):
        self.superusers_url = postgres.new_database()
        self.name = self.superusers_url.rpartition("/")[2]
        self.url = self.superusers_url.replace("//arena@", f"//{self.name}@")
        self.alter("REVOKE ALL ON DATABASE arena FROM PUBLIC")
        self.alter("REVOKE ALL ON SCHEMA public FROM PUBLIC")
        self.alter(manual.block("sql"))

    def alter(self, statements):
        with psycopg.connect(self.superusers_url, autocommit=True) as connection:
            connection.execute(statements.replace("arena", self.name))


@pytest.fixture
def role(postgres):
    return Role(postgres)


def migrate_at(url):
    database = Database(url)
    try:
        migrate(database)
    finally:
        database.close()


def test_the_manuals_rights_are_enough(role, tmp_path):
    with Process(tmp_path, database_url=role.url) as server, server.api() as api:
        tournament = api.play(["tit-for-tat", "always-defect"], turns=5)
        assert list(api.standings(tournament)) == ["always-defect", "tit-for-tat"]
        assert api.delete(tournament).status_code == 204
        contest = Contest(api, house=["random"])
        contest.enter("hawk", constant("D"))
        contest.close()
    assert "permission denied" not in server.log.read_text()
    role.alter("REVOKE CREATE ON DATABASE arena FROM arena")
    migrate_at(role.url)


def test_owning_the_database_is_enough(role):
    role.alter("DROP OWNED BY arena; ALTER DATABASE arena OWNER TO arena")
    migrate_at(role.url)
    with psycopg.connect(role.url) as connection:
        assert connection.execute("SELECT count(*) FROM tournaments").fetchone() == (0,)


def test_a_start_without_them_ends_with_one_line(role, tmp_path):
    role.alter("REVOKE CREATE ON DATABASE arena FROM arena")
    role.alter("REVOKE ALL ON SCHEMA public FROM arena")
    server = Process(tmp_path, database_url=role.url).launch()
    assert server.process.wait(timeout=60) == 5
    (line,) = server.log.read_text().splitlines()
    lacking = "CREATE on the database, CREATE on the schema public, USAGE on the schema public"
    assert line == f"error: cannot use the database {role.url}: the role lacks {lacking}"


def test_tables_that_another_role_restored_are_refused(role):
    migrate_at(role.superusers_url)
    role.alter("GRANT pg_read_all_data TO arena")
    with pytest.raises(CommandError, match="ownership of the tables in public"):
        migrate_at(role.url)
