"""schemathesis over the whole API: no 500, and no answer outside the schema."""

import subprocess
import sys

from app.local import named
from harness.servers import ADMIN_KEY, Process
from tests.long_form import LONG

CONFORMING = ("status_code", "content_type", "response_schema")
CHECKS = ",".join(["not_a_server_error", *(f"{part}_conformance" for part in CONFORMING)])


def test_generated_requests(tmp_path, one_database_url):
    with Process(tmp_path, database_url=one_database_url, log_level="warning") as server:
        api = server.api()
        players = ["tit-for-tat", "sea", "random"]
        tournament = api.read(api.play(players, turns=20, repetitions=2))["id"]
        api.post("/v1/contests", json={"name": "known", "game": "chicken", "house": players})
        student = server.api(api.post("/v1/keys", json={"name": "student"}).json()["key"])
        entry = student.post(
            "/v1/contests/known/entries", json=named("mine", "hedge"), headers={"Prefer": "wait=60"}
        ).json()["id"]
        against = '"query.opponent" = "random"'
        # Reads are aimed at things that exist, or nearly all of them would end at a 404.
        (tmp_path / "schemathesis.toml").write_text(f"""
            [[operations]]
            include-method = "GET"
            include-path-regex = "^/v1/tournaments/"
            parameters = {{ "path.id" = "{tournament}", "query.player" = "sea", {against} }}
            [[operations]]
            include-path-regex = "^/v1/contests/.*/"
            parameters = {{ "path.name" = "known", "path.id" = {entry}, "query.player" = "mine" }}
        """)
        run = subprocess.run(
            [
                *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"),
                *("--header", f"Authorization: Bearer {ADMIN_KEY}", "--header", "Prefer: wait=0"),
                *("--checks", CHECKS, "--exclude-path-regex", "/events$", "--seed", "1"),
                *("--phases", "examples,fuzzing"),
                *("--max-examples", "100" if LONG else "5", "--suppress-health-check", "all"),
                *("--generation-database", "none", "--request-timeout", "60"),
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
    assert run.returncode == 0, run.stdout[-8000:] + run.stderr + server.log.read_text()[-4000:]
