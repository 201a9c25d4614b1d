import json
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest
from sqlalchemy import text

from app.local import named
from app.storage.database import Database
from harness.servers import Process, eventually, metric
from tests.contests import program
from tests.faults import WORK, results, under_way
from tests.long_form import LONG

CONTEST = {"name": "night", "game": "prisoners-dilemma", "noise": 0.05, "house": ["grudger"]}


def test_kill_9_loses_nothing(tmp_path, database_url, sqlite_api):
    moments = random.Random(7)
    server = Process(tmp_path, database_url=database_url).start()
    worker = Process(tmp_path, "worker", database_url=database_url).start()
    api, accepted = server.api(), {}
    try:
        api.post("/v1/contests", json=CONTEST).raise_for_status()
        for kill in range(50 if LONG else 2):
            accepted[kill] = api.queue(**WORK, seed=kill)
            with server.api(
                api.post("/v1/keys", json={"name": f"s{kill}"}).json()["key"]
            ) as student:
                entry = named(f"entry {kill}", "constant", play={"C": 0.5, "D": 0.5})
                assert student.post("/v1/contests/night/entries", json=entry).status_code == 202
            time.sleep(moments.uniform(0, 0.7))
            victim = worker if kill % 3 == 1 else server
            victim.stop(signal.SIGKILL)
            victim.start()
        for seed, path in accepted.items():
            assert results(api, path) == results(sqlite_api, sqlite_api.queue(**WORK, seed=seed))
        eventually(lambda: len(api.items("/v1/contests/night/leaderboard")) == len(accepted) + 1)
    finally:
        server.stop()
        worker.stop()


@pytest.mark.parametrize("how", [signal.SIGSTOP, *[signal.SIGKILL] * LONG])
def test_survivors_take_over_and_nothing_counts_twice(tmp_path, postgres, sqlite_api, how):
    url = postgres.new_database()
    with Process(tmp_path, database_url=url, workers=0) as server:
        api, first = server.api(), Process(tmp_path, "worker", database_url=url, workers=1).start()
        path = api.queue(**WORK | {"repetitions": 100})
        under_way(api, path)
        first.process.send_signal(how)
        with Process(tmp_path, "worker", database_url=url):
            api.finish(path)
            first.process.send_signal(signal.SIGCONT)
            eventually(lambda: metric(api, "arena_workers") == (2 if how == signal.SIGSTOP else 1))
            first.stop()
        assert results(api, path) == results(
            sqlite_api, sqlite_api.queue(**WORK | {"repetitions": 100})
        )
        assert metric(api, "arena_turns_played_total") == api.read(path)["progress"]["total"]


def test_a_client_frozen_within_a_statement_loses_its_locks(postgres):
    url = postgres.new_database()
    database, locks = Database(url), text("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'")
    with closing(psycopg.connect(url)) as frozen, closing(database):
        frozen.pgconn.enter_pipeline_mode()
        frozen.pgconn.send_query_params(b"SELECT pg_advisory_xact_lock(1)", None)
        frozen.pgconn.flush()
        eventually(lambda: database.rows(locks))
        eventually(lambda: database.end_frozen_statements(0) or not database.rows(locks))


def test_sigterm_exits_cleanly_and_a_restart_finishes(tmp_path, one_database_url):
    server = Process(tmp_path, database_url=one_database_url).start()
    api = server.api()
    path = api.queue(
        [named("sea", "sea")], opponents=["random"], turns=10**8, repetitions=1, regret=False
    )
    under_way(api, path)
    busy = program("sum(range(50_000))\nreturn 'C'")["source"]
    players = [named(f"p{n}", "python", source=f"# {n}\n{busy}") for n in range(2000)]
    body = {"game": "prisoners-dilemma", "players": players, "turns": 30, "repetitions": 1}
    with api.stream("GET", f"{path}/events"), ThreadPoolExecutor(1) as thread:
        held = metric(api, "arena_memory_held_bytes")
        planning = thread.submit(server.api().post, "/v1/tournaments", json=body)
        eventually(lambda: metric(api, "arena_memory_held_bytes") > held + 2**22)
        assert server.stop() == 0
        assert planning.result().status_code == 503
    assert {json.loads(line)["level"] for line in server.log.read_text().splitlines()} == {"INFO"}
    with server:
        assert api.items(f"{api.finish(path)}/matches")[0]["turns"] == 10**8


def test_processes_that_start_together_share_one_database_and_key(tmp_path, database_url):
    servers = [
        Process(tmp_path, database_url=database_url, admin_key=None).launch() for _ in range(2)
    ]
    try:
        eventually(lambda: all(server.is_ready() for server in servers))
        key_file = tmp_path / "admin.key"
        one, other = (server.api(key_file.read_text().strip()) for server in servers)
        assert key_file.stat().st_mode & 0o077 == 0
        assert other.standings(other.finish(one.queue(["grudger", "random"])))
        assert other.queue(["grudger"])
    finally:
        for server in servers:
            server.stop()
