"""Stores a little of everything, and keeps the database with the answers that it gave.

Run it once for each release that changes what is stored: python -m tests.storage.record_release
"""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from app import __version__
from app.local import named
from harness.servers import Postgres, Process

FOLDER = Path(__file__).with_name("releases") / __version__
GRAPH = {"kind": "shortest_path", "edges": ["sa", "at", "st"], "source": "s", "target": "t"}
LATE_FAILURE = "def strategy(mine, theirs, memory, game):\n    return 'C' * (len(mine) < 35)"


def store(api):
    """The addresses of what was stored."""
    graph = GRAPH | {"edges": [list(edge) for edge in GRAPH["edges"]]}
    api.post("/v1/games", json={"name": "roads", "definition": graph}).raise_for_status()
    api.post("/v1/strategies", json=named("mine", "sea", experts=["tft", "random"]))
    api.put("/v1/strategies/mine", json=named("mine", "hedge", experts=["tft", "random"]))
    addresses = ["/v1/games/roads", "/v1/strategies/mine", "/v1/strategies/mine?version=1"]

    small, leader = {"turns": 40, "repetitions": 2}, named("leader", "perturbed_leader")
    for path in (
        api.play(["mine", "grudger", named("late", "python", source=LATE_FAILURE)], **small),
        api.play([leader], opponents=[named("costs", "random_costs")], game="roads", **small),
    ):
        reports = ("", "/standings", "/payoffs", "/matches", "/regret", "/manifest")
        last = api.items(f"{path}/matches")[-1]["id"]
        addresses += [path + report for report in (*reports, f"/matches/{last}/history")]

    contest = {"name": "class", "game": "chicken", "house": ["tft"], "noise": 0.1, **small}
    api.post("/v1/contests", json=contest).raise_for_status()
    key = api.post("/v1/keys", json={"name": "student"}).json()["key"]
    headers = {"Authorization": f"Bearer {key}", "Prefer": "wait=60"}
    entry = api.post("/v1/contests/class/entries", json=named("entry", "sea"), headers=headers)
    under_contest = ("", "/leaderboard", "/matches?player=entry")
    addresses += [f"/v1/contests/class{part}" for part in under_contest]
    return [*addresses, entry.headers["Location"], "/v1/keys"]


def record(name, folder, url):
    with Process(folder, database_url=url) as server:
        api = server.api()
        answers = {address: api.read(address) for address in store(api)}
    with Process(folder, database_url=url, workers=0) as server:
        queued = server.api().queue(["always-defect", "tit-for-tat"], turns=10)
    (FOLDER / f"{name}.json").write_text(json.dumps({"answers": answers, "queued": queued}) + "\n")


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres:
        record("sqlite", folder, None)
        with closing(sqlite3.connect(Path(folder, "arena.db"))) as connection:
            (FOLDER / "sqlite.sql").write_text("\n".join(connection.iterdump()) + "\n")
        record("postgres", folder, url := postgres.new_database())
        postgres.run("pg_dump", "--no-owner", "--inserts", "--file=dump.sql", url)
        lines = (postgres.folder / "dump.sql").read_text().splitlines(keepends=True)
        statements = (line for line in lines if line.strip() and not line.startswith(("--", "\\")))
        (FOLDER / "postgres.sql").write_text("".join(statements))
