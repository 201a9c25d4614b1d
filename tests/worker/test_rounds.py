"""Contests through crashes, failed rounds and several processes."""

import signal
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from sqlalchemy import func, select

from app.schemas.contests import NewContest, NewEntry
from app.schemas.keys import NewKey
from app.services.contests import boards, entries, lifecycle, records, rounds, submissions
from app.services.jobs import queueing
from app.services.people import keys
from app.services.people.access import ADMIN, Caller
from app.storage import contest_tables, tables
from app.storage.database import Database
from harness.servers import Process, eventually
from tests.contests import Contest, answer, constant, program

COIN = constant({"C": 0.5, "D": 0.5})
HOUSE = ["tit-for-tat", "random"]


def count(database, table):
    with database.read() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def test_a_kill_in_mid_round_and_a_deadline_while_down(tmp_path, one_database_url):
    with Process(tmp_path, database_url=one_database_url) as server, server.api() as api:
        database = Database(one_database_url or f"sqlite:///{tmp_path}/arena.db")
        contest = Contest(api, house=HOUSE, turns=1000, repetitions=10, quota=2)
        contest.enter("ada", COIN)
        slow, once = program("return 'CD'[theirs.count('D') % 2]"), {"Idempotency-Key": "1"}
        answer(contest.submit("bob", slow, wait=0, headers=once), 202)
        eventually(lambda: records.find(database, contest.created["name"]).round_id)
        contest.change(closes_at=(datetime.now(UTC) + timedelta(seconds=1)).isoformat())
        server.stop(signal.SIGKILL)
        with database.write() as connection:
            # Spares the test the ten seconds after which a silent worker is given up.
            connection.execute(tables.workers.delete())

        server.start()
        finished = answer(contest.send("bob", "GET", headers={"Prefer": "wait=100"}))
        assert answer(contest.submit("bob", slow, headers=once), 202)["status"] == "active"
        assert (finished["status"], finished["submissions_left"]) == ("finished", 1)
        assert count(database, tables.tournaments) == 1
        contest.assert_equals_a_fresh_run()

        assert contest.send("organiser", "DELETE").status_code == 204
        assert count(database, tables.tournaments) == len(api.items("/v1/tournaments")) == 1
        assert count(database, contest_tables.entries) == 0
        database.close()


def test_several_processes_share_a_contest(tmp_path, postgres_server):
    url = postgres_server.environment["ARENA_DATABASE_URL"]
    with (
        Process(tmp_path, database_url=url) as second,
        second.api() as other_api,
        postgres_server.api() as api,
    ):
        contest = Contest(api, house=HOUSE, noise=0.05)
        keys_of = {who: contest.key(who) for who in "abcdefgh"}

        def submit(who):
            for turn in range(4):
                response = (api, other_api)[(ord(who) + turn) % 2].post(
                    f"{contest.path}/entries",
                    json={"name": who, "definition": {"kind": "cycle", "play": ["C", "D"]}},
                    headers={"Authorization": f"Bearer {keys_of[who]}", "Prefer": "wait=60"},
                )
                assert answer(response, 202)["status"] == "active"

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(submit, keys_of))
        assert len(contest.board()) == 10
        contest.assert_equals_a_fresh_run()
        contest.close()
        contest.assert_equals_a_fresh_run()


def test_rounds_that_fail_neither_hang_the_contest_nor_lose_entries(database):
    lifecycle.create(database, ADMIN, NewContest(name="c", game="prisoners-dilemma", quota=1))
    contest = records.find(database, "c")
    callers = [
        Caller(keys.create(database, ADMIN, NewKey(name=name)).id, name, "entrant") for name in "ab"
    ]
    for caller in callers:
        submissions.submit(database, contest, caller, NewEntry(name=caller.name, definition=COIN))

    while rounds.due(database):
        rounds.advance(database, contest.id)
        if round_id := records.latest(database, contest.id).round_id:
            with database.write() as connection:
                queueing.end(database, connection, round_id, "failed", "out of disk")

    contest = records.latest(database, contest.id)
    first, second = entries.listed(database, contest, ADMIN, False, 0, 10)
    assert (first.status, second.status, second.error) == ("active", "unplayable", "out of disk")
    assert [row.name for row in boards.load(database, contest).rows] == ["a"]
    assert entries.get(database, contest, callers[1], second.id).definition["play"] == COIN["play"]
    assert lifecycle.show(database, contest, callers[1]).submissions_left == 1
    assert count(database, tables.tournaments) == 0
