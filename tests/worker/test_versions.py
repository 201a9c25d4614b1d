"""Which version has an entrant's place, with a contest's steps taken one at a time."""

import pytest

from app.errors import ForbiddenError
from app.services.contests import (
    boards,
    lifecycle,
    records,
    rulings,
    vetting,
)
from app.services.people.access import ADMIN
from harness.servers import Process
from tests.contests import BAIT, IS_BAITED, brittle, constant, program
from tests.worker.stepped import Stepped

DOVE, HAWK = constant("C"), constant("D")


def test_a_newcomer_cannot_knock_out_a_version_for_good(database):
    contest = Stepped(database)
    contest.enter("ada", DOVE, brittle("C"), brittle("D"))
    contest.enter("bob", BAIT)
    assert contest.statuses("ada") == ["active", "failed", "failed"]
    contest.enter("bob", DOVE)
    contest.close()
    assert contest.statuses("ada") == ["replaced", "replaced", "active"]
    assert contest.scores() == {"ada": 5, "bob": 1.5, "always-cooperate": 1.5}


def test_a_version_that_comes_back_meets_each_rival_once(database):
    contest = Stepped(database)
    contest.enter("ada", HAWK)
    contest.enter("bob", DOVE)
    contest.enter("ada", brittle("C"))
    contest.enter("eve", BAIT)
    assert contest.statuses("ada") == ["active", "failed"]
    # The bait defects on 11 turns of 20.
    assert contest.scores()["bob"] == pytest.approx((0 + 3 + 9 * 3 / 20) / 3)


def test_two_who_make_each_other_fail_come_to_rest(database):
    """Each one's second version fails against one of the other's, in a circle."""
    contest = Stepped(database)
    opening = "(list('DDDCCCDDDCCC') + ['C'] * 8)[len(mine)]"
    contest.enter("ada", BAIT, brittle("C"))
    contest.enter("bob", DOVE, program(f"return 1 / 0 if {IS_BAITED} else {opening}"))
    assert contest.statuses("ada") == contest.statuses("bob") == ["active", "failed"]
    contest.close()
    assert None not in contest.scores().values()


def test_the_other_newcomers_of_its_round_meet_the_version_that_stays(database):
    contest = Stepped(database)
    contest.enter("ada", DOVE)
    contest.submit("ada", brittle("D"))
    contest.enter("bob", BAIT)
    assert contest.statuses("ada") == ["active", "failed"]
    # The bait defects on 11 turns of 20.
    assert contest.scores()["bob"] == pytest.approx((11 * 5 + 9 * 3) / 20)


def test_an_earlier_version_whose_name_was_taken_comes_back_under_the_later_ones(database):
    contest = Stepped(database)
    contest.enter("ada", HAWK, name="first")
    contest.enter("ada", brittle("C"), name="second")
    contest.enter("bob", BAIT, name="first")
    assert contest.statuses("ada") == ["active", "failed"]
    assert list(contest.scores()) == ["second", "first", "always-cooperate"]


def test_an_earlier_version_comes_back_when_a_rival_is_reinstated(database):
    contest = Stepped(database)
    bait = contest.enter("bob", BAIT)
    rulings.rule(database, contest.record, ADMIN, bait, "copied")
    contest.enter("ada", DOVE, brittle("D"))
    rulings.rule(database, contest.record, ADMIN, bait, None)
    contest.settle()
    assert contest.statuses("ada") == ["active", "failed"]


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_version_that_fails_only_in_the_final_gives_way_across_a_restart(
    database, database_url, tmp_path
):
    fails = f"len(mine) == 12 and {IS_BAITED} and random.random() < 0.5"
    unlucky = program(f"return 1 / 0 if {fails} else 'D'", "import random\n")
    house, seeds = [{"name": "bait", "definition": BAIT}], {}
    while len(seeds) < 2:
        seed = len(list(lifecycle.recent(database, ADMIN, 0, 100)))
        trial = Stepped(database, f"seed {seed}", house=house, seed=seed)
        trial.enter("ada", unlucky)
        seeds["fails" if trial.scores()["ada"] is None else "works"] = seed

    contest = Stepped(database, house=house, seed=seeds["works"])
    with database.write() as connection:
        records.change(connection, contest.record.id, final_seed=seeds["fails"])
    contest.enter("ada", DOVE, unlucky)
    lifecycle.close(database, contest.record, ADMIN)
    while contest.statuses("ada") != ["queued", "active"]:
        assert contest.record.phase != "finished"
        contest.play()
        contest.step()
    contest.step()
    assert contest.record.round_id

    with Process(tmp_path, database_url=database_url) as server, server.api() as api:
        finished = api.get("/v1/contests/c", headers={"Prefer": "wait=100"}).json()
    assert finished["final_seed"] == seeds["fails"]
    assert contest.statuses("ada") == ["active", "failed"]
    assert contest.scores()["ada"] == pytest.approx(9 * 3 / 20)


@pytest.mark.parametrize("has_ended", [False, True])
def test_a_round_by_the_old_failure_action_is_not_published(database, has_ended):
    contest = Stepped(database, house=[{"name": "bait", "definition": BAIT}], failure_action="C")
    contest.enter("ada", DOVE)
    contest.submit("ada", brittle("C"))
    contest.step()
    if has_ended:
        contest.play()
    contest.change(failure_action="D")
    contest.settle()
    # It meets DDDCCCDDDCCC with C, and then DDDCCCDD with the failure action.
    assert contest.scores()["ada"] == pytest.approx((6 * 3 + 5 * 1 + 3 * 5) / 20)
    contest.change(failure_action=None)
    contest.settle()
    assert contest.statuses("ada") == ["active", "failed"]
    contest.change(failure_action="D")
    contest.close()
    assert contest.statuses("ada") == ["active", "failed"]


def test_a_round_played_before_an_upgrade_is_not_mixed_with_later_ones(database):
    contest = Stepped(database)
    contest.enter("ada", DOVE)
    before = boards.load(database, contest.record).round_ids
    contest.submit("bob", HAWK)
    contest.step()
    with database.write() as connection:
        records.change(connection, contest.record.id, engine="1")
    contest.settle()
    assert not before & boards.load(database, contest.record).round_ids
    assert contest.scores() == {"bob": 5, "ada": 1.5, "always-cooperate": 1.5}


def test_one_who_is_withdrawn_while_their_submission_is_vetted_is_refused(database, monkeypatch):
    contest = Stepped(database)
    first, trial = contest.enter("ada", DOVE), vetting.try_at_full_length

    def overtaken(*arguments):
        rulings.rule(database, contest.record, ADMIN, first, "slow", withdraw=True)
        trial(*arguments)

    monkeypatch.setattr(vetting, "try_at_full_length", overtaken)
    with pytest.raises(ForbiddenError, match="disqualified"):
        contest.submit("ada", HAWK)
    assert contest.statuses("ada") == ["withdrawn"]
