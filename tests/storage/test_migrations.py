import json
import subprocess
import sys
from pathlib import Path

from alembic import command

from app.catalogue.names import fold
from app.services.people.access import digest
from app.storage.database import Database
from app.storage.migrate import alembic_config, migrate
from harness.servers import ADMIN_KEY, ROOT, Process
from tests.contests import constant
from tests.storage.dumps import run_script

FIRST_RELEASE = Path(__file__).with_name("releases") / "0.1.0"
# By day: B takes the very name by which A's learner gives A's expert, and later uses A's.
STORED = [
    ("a", "nice-x", constant("C")),
    ("a", "learner-of-a", {"kind": "hedge", "experts": ["Nice x"]}),
    ("b", "Nice x", constant("D")),
    ("b", "learner-of-b", {"kind": "hedge", "experts": ["nice-x"]}),
]


def test_the_migrations_build_the_declared_tables(database_url, tmp_path):
    database = Database(database_url or f"sqlite:///{tmp_path / '100%.db'}")
    migrate(database)
    migrate(database)
    with database.write() as connection:
        assert command.check(alembic_config(connection)) is None


def restore_with_two_students(database_url, folder):
    script = (FIRST_RELEASE / ("postgres.sql" if database_url else "sqlite.sql")).read_text("utf-8")
    schema = "public" if database_url else "main"
    for key in "ab":
        values = key, key, "entrant", digest(key), "admin", "2027-01-01 00:00:00.000000"
        columns = "id, name, role, digest, issuer_id, created_at"
        script += f"\nINSERT INTO {schema}.keys ({columns}) VALUES {values};"
    for day, (owner, name, definition) in enumerate(STORED, start=1):
        time, text = f"2027-01-0{day} 00:00:00.000000", json.dumps(definition)
        values = "strategy", name, 1, fold(name), owner, definition["kind"], "", time, text
        script += f"\nINSERT INTO {schema}.definitions VALUES {values};"
    run_script(script, database_url, folder)


def test_what_0_1_0_stored_is_private_until_published_and_keeps_its_meaning(database_url, tmp_path):
    def score(api, name):
        return api.standings(api.play([name], opponents=["always-cooperate"]))[name]["score"]

    def stored(api):
        found = api.items("/v1/games") + api.items("/v1/strategies")
        return {each["name"] for each in found if not each["built_in"]}

    def publish_all(*options):
        given = ["--yes", "--url", server.url, "--key", ADMIN_KEY, *options]
        subprocess.run(
            [sys.executable, "-m", "app", "publish", "all", *given], cwd=ROOT, check=True
        )

    def ids(api):
        return [each["id"] for each in api.items("/v1/tournaments")]

    restore_with_two_students(database_url, tmp_path)
    with Process(tmp_path, database_url=database_url) as server:
        visitor, a, b, admin = map(server.api, (None, "a", "b", ADMIN_KEY))
        earlier = ids(admin)
        assert (stored(visitor), ids(visitor)) == (set(), [])
        assert (stored(a), score(a, "learner-of-a")) == ({"nice-x", "learner-of-a"}, 3)
        borrowing = {"game": "prisoners-dilemma", "players": ["learner-of-b"]}
        assert "private to its owner" in b.post("/v1/tournaments", json=borrowing).text

        publish_all()
        assert (stored(visitor), ids(visitor)) == ({"roads", "mine"}, earlier)
        publish_all("--every-owner")
        assert (stored(visitor), ids(visitor)) == (stored(admin), ids(admin))
        assert [score(b, name) for name in ("learner-of-a", "learner-of-b", "Nice x")] == [3, 3, 5]
