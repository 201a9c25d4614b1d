"""Entries that would hold up a contest, or its readers."""

from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from harness.servers import eventually
from tests.contests import BAIT, IS_BAITED, Contest, answer, constant, program

DAWDLER = program(f"if {IS_BAITED}:\n    sum(range(25_000))\nreturn 'C'")


@pytest.mark.parametrize("order", [("slow", "bait"), ("bait", "slow")])
def test_withdrawing_a_slow_entry_frees_the_contest(api, order):
    contest = Contest(api, house=["random"], turns=2000, repetitions=20, work_limit=100)
    definitions, (first, second) = {"slow": DAWDLER, "bait": BAIT}, order
    contest.enter(first, definitions[first])
    contest.entries[second] = answer(contest.submit(second, definitions[second], wait=1), 202)
    assert contest.entries[second]["status"] == "queued"

    path = f"/entries/{contest.entries['slow']['id']}/disqualify"
    ruled = answer(contest.send("organiser", "POST", path, json={"withdraw": True}))
    assert (ruled["status"], ruled["standing"]) == ("withdrawn", None)
    eventually(lambda: contest.board().keys() == {"bait", "random"})
    contest.rule("reinstate", "slow")
    contest.assert_equals_a_fresh_run()
    contest.enter("slow", constant("C"))
    contest.close()
    contest.assert_equals_a_fresh_run()
    assert contest.send("organiser", "POST", path, json={"withdraw": True}).status_code == 409


@pytest.mark.parametrize("action", "CD")
def test_a_program_that_is_slow_against_a_constant_opponent_is_refused(sqlite_api, action):
    contest = Contest(sqlite_api, work_limit=0.01)
    slow = program(f"if theirs[-8:] == [{action!r}] * 8:\n    sum(range(50_000))\nreturn 'C'")
    assert "too slow" in answer(contest.submit("ada", slow), 422)["detail"]


def test_the_leaderboard_is_read_while_endless_loops_wait_their_turn(sqlite_api):
    contest, count = Contest(sqlite_api, house=["random"]), 50
    contest.key("ada")

    def send(number):
        body = {"name": "ada", "definition": program(f"while True: x = {number}")}
        return contest.send("ada", "POST", ("/practice", "/entries")[number % 2], json=body)

    with ThreadPoolExecutor(count) as pool:
        sent = [pool.submit(send, number) for number in range(count)]
        next(as_completed(sent))
        assert "random" in contest.board()
        assert sum(each.done() for each in sent) < count / 2
    assert all("step limit" in answer(each.result(), 422)["detail"] for each in sent)
