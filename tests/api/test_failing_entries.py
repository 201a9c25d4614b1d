"""A version that fails never costs its author the one that worked."""

import pytest

from harness.servers import eventually
from tests.contests import BAIT, Contest, answer, brittle, constant, program

LATE_CRASH = program('return ("CCD" * 20)[len(mine)]')
HOUSE = ["random", {"name": "bait", "definition": BAIT}]


def statuses(contest, who):
    return [entry["status"] for entry in contest.read(who, "/entries")["items"]]


@pytest.mark.parametrize(
    ("definition", "settings"),
    [
        (LATE_CRASH, {"turns": 61}),
        (LATE_CRASH, {"turns": 61, "failure_action": "D"}),
        (LATE_CRASH, {"turns": None, "prob_end": 0.05}),
        ({"kind": "hedge", "experts": [{"name": "x", "definition": LATE_CRASH}]}, {"turns": 61}),
    ],
)
def test_a_program_that_fails_within_the_contests_length_is_refused(
    sqlite_api, definition, settings
):
    contest = Contest(sqlite_api, house=["random"], quota=2, **settings)
    contest.enter("ada", constant("C"))
    refusal = answer(contest.submit("ada", definition), 422)
    assert (refusal["fault"]["turn"], refusal["fault"]["line"]) == (60, 2)
    assert "IndexError" in refusal["detail"]
    assert (statuses(contest, "ada"), contest.read("ada")["submissions_left"]) == (["active"], 1)


@pytest.mark.parametrize("settings", [{}, {"prob_end": 0.01}])
def test_a_program_need_last_no_longer_than_the_contest(sqlite_api, settings):
    contest = Contest(sqlite_api, house=["random"], turns=60, **settings)
    assert contest.enter("ada", LATE_CRASH)["standing"]["status"] == "ok"


def test_the_trial_gives_no_hidden_length_away(sqlite_api):
    spy = program("print(game.turns)\nreturn 'C' * (len(mine) < 100)")
    first, second = (
        answer(Contest(sqlite_api, turns=None, prob_end=0.05, seed=seed).submit("ada", spy), 422)
        for seed in (1, 2)
    )
    assert (first["detail"], first["fault"]) == (second["detail"], second["fault"])
    assert set(first["fault"]["printed"].split()) == {"None"}


def test_versions_that_fail_against_one_rival_leave_the_one_that_worked(api):
    contest = Contest(api, house=HOUSE)
    worked = contest.enter("ada", constant("C"))
    for play in "CD":
        entry = answer(contest.submit("ada", brittle(play), name="new"), 202)
        assert (entry["status"], entry["standing"], entry["fault"]["turn"]) == ("failed", None, 12)
        assert "against bait" in entry["error"]
        answer(contest.send("bob", "GET", f"/entries/{entry['id']}"), 404)
    assert contest.board()["ada"] == worked["standing"] | {"movement": 0}
    contest.close()
    assert statuses(contest, "ada") == ["active", "failed", "failed"]
    contest.assert_equals_a_fresh_run()


def test_an_only_version_fails_for_as_long_as_the_newcomer_stays(api):
    contest = Contest(api, house=["random"])
    contest.enter("ada", brittle("C"))
    contest.enter("bob", BAIT)
    assert contest.board()["ada"]["status"] == "failed"
    contest.enter("bob", constant("D"))
    assert contest.board()["ada"]["status"] == "ok"
    contest.assert_equals_a_fresh_run()


def test_the_failure_action_changes_until_the_close(api):
    contest = Contest(api, house=HOUSE)
    contest.enter("ada", brittle("C"))
    refusal = answer(contest.send("organiser", "PATCH", json={"failure_action": "X"}), 422)
    assert refusal["errors"][0]["field"] == "failure_action"
    assert contest.change(failure_action="D")["failure_action"] == "D"
    contest.settings["failure_action"] = "D"
    eventually(lambda: contest.board()["ada"]["status"] == "ok")
    contest.assert_equals_a_fresh_run()
    contest.close()
    contest.assert_equals_a_fresh_run()
    answer(contest.send("organiser", "PATCH", json={"failure_action": None}), 409)
