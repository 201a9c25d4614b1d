"""A slow entry suffers alone, and is named."""

import pytest
from sqlalchemy import select

from app.local import run, setup
from app.services.contests import boards, entries, entry_matches, records, rulings, slow_entries
from app.services.people.access import ADMIN
from app.storage.results import StoredResults
from app.storage.tables import tournaments
from tests.contests import BAIT, IS_BAITED, OPENING, brittle, constant, program
from tests.worker.stepped import Stepped

HOUSE = ["always-cooperate", "grudger", "random", "tit-for-tat"]
BAITS = [
    {"name": f"bait {n}", "definition": BAIT | {"play": [*OPENING, *"C" * n]}} for n in range(6)
]
DOVE = constant("C")


def slow_if(condition, passes):
    return program(f"if {condition}: sum(range({passes}))\nreturn 'CD'[len(mine) % 7 == 3]")


def rows(contest):
    return {row.name: row for row in boards.load(contest.database, contest.record).rows}


def entry(contest, entry_id):
    return entries.get(contest.database, contest.record, ADMIN, entry_id)


def assert_equals_a_fresh_run(contest):
    database, record = contest.database, contest.record
    board, rules = boards.load(database, record), records.rules(database, record)
    playing = [
        records.strategy(database, record.id, p.id).model_copy(update={"name": p.name})
        for p in board.players
        if not p.stopped
    ]
    seed = record.final_seed if board.final else record.seed
    fresh = run(setup(playing, seed=seed, **rules.conditions())).ranking()
    assert {row["name"]: row["score"] for row in fresh} == pytest.approx(
        {name: score for name, score in contest.scores().items() if score is not None}
    )


def players_in_play(contest):
    return set(StoredResults(contest.database, contest.record.round_id).layout.names)


@pytest.mark.parametrize("order", [("slow", "bait"), ("bait", "slow")])
def test_one_that_passes_the_work_limit_fails_alone_and_is_not_played_again(database, order):
    contest = Stepped(database, house=HOUSE, turns=100, work_limit=0.01)
    definitions = {"slow": slow_if(IS_BAITED, 20_000), "bait": BAIT}
    ids = {who: contest.enter(who, definitions[who]) for who in order}
    slow = rows(contest)["slow"]
    assert (slow.status, slow.rank) == ("failed", 6)
    assert slow.error.startswith("work limit")
    assert slow.error.endswith("against bait)")
    assert [row.name for row in rows(contest).values() if row.status == "failed"] == ["slow"]

    contest.submit("later", DOVE)
    contest.step()
    assert players_in_play(contest) == {*HOUSE, "bait", "later"}
    contest.settle()
    assert_equals_a_fresh_run(contest)
    met = entry_matches.EntryMatches(database, contest.record, ADMIN)
    assert {each.opponent for each in met.encounters(ids["bait"])} == {*HOUSE, "later"}

    rulings.rule(database, contest.record, ADMIN, ids["bait"], "baiting")
    contest.settle()
    assert rows(contest)["slow"].status == "ok"
    rulings.rule(database, contest.record, ADMIN, ids["bait"], None)
    contest.enter("last", DOVE)
    assert (rows(contest)["slow"].status, entry(contest, ids["slow"]).slow) == ("failed", True)
    contest.enter("bait", DOVE)
    assert rows(contest)["slow"].status == "ok"
    assert_equals_a_fresh_run(contest)


def test_the_final_plays_one_that_was_stopped(database):
    contest = Stepped(database, house=[BAITS[0], "random"], turns=100, work_limit=0.01)
    slow = contest.enter("slow", slow_if(IS_BAITED, 20_000))
    contest.close()
    assert rows(contest)["slow"].error.startswith("work limit")
    met = entry_matches.EntryMatches(database, contest.record, ADMIN)
    assert {each.opponent for each in met.encounters(slow)} == {"bait 0", "random"}


def test_a_newcomer_that_is_left_with_no_rival_is_ranked(database):
    contest = Stepped(database, house=[], turns=100, work_limit=0.01)
    contest.enter("ada", brittle("C"), slow_if(IS_BAITED, 20_000))
    contest.submit("bob", BAIT)
    contest.step()
    contest.play()
    contest.enter("bob", BAITS[1]["definition"])
    assert contest.statuses("bob") == ["replaced", "active"]


def test_a_rival_that_comes_back_under_another_name_is_met_again(database, monkeypatch):
    monkeypatch.setattr(slow_entries, "SLOW_SECONDS", 0)
    monkeypatch.setattr(slow_entries, "ROUND_SECONDS", 0)
    contest = Stepped(database, house=HOUSE, turns=100)
    contest.enter("ada", constant({"C": 0.5, "D": 0.5}), name="aaa")
    slow = contest.submit("slow", slow_if("True", 2000))
    while not entry(contest, slow).slow:
        contest.step()
        contest.play()
    for who, definition, name in (("ada", brittle("C"), "bbb"), ("bob", BAIT, "aaa")):
        quick = contest.submit(who, definition, name)
        while entry(contest, quick).status == "queued":
            contest.step()
            contest.play()
    contest.settle()
    assert contest.statuses("ada") == ["active", "failed"]
    assert_equals_a_fresh_run(contest)


def test_its_author_keeps_the_version_that_worked(database):
    contest = Stepped(database, house=BAITS[:1], turns=100, work_limit=0.01)
    slow = contest.enter("ada", DOVE, slow_if(IS_BAITED, 20_000))
    assert contest.statuses("ada") == ["active", "failed"]
    assert entry(contest, slow).error.startswith("work limit")


def test_a_lower_limit_leaves_accepted_entries_alone(database):
    contest = Stepped(database, turns=100)
    contest.enter("ada", slow_if("True", 300))
    contest.change(work_limit=0.0005)
    contest.enter("bob", DOVE)
    contest.close()
    assert rows(contest)["ada"].status == "ok"


def test_others_are_ranked_while_a_slow_one_plays(database, monkeypatch):
    monkeypatch.setattr(slow_entries, "ROUND_SECONDS", 0.05)
    contest = Stepped(database, house=[*BAITS, *HOUSE], turns=200, noise=0.001)
    contest.enter("early", DOVE)
    slow = contest.submit("slow", slow_if(IS_BAITED, 5000))
    while not entry(contest, slow).slow:
        contest.step()
        contest.play()

    for definition in (BAIT, DOVE):
        quick = contest.submit("quick", definition)
        while entry(contest, quick).status == "queued":
            contest.play()
            contest.step()
        assert entry(contest, slow).status == "queued"
        for _ in range(4):
            contest.step()
            contest.play()

    contest.settle()
    assert contest.statuses("slow") == ["active"]
    assert_equals_a_fresh_run(contest)
    met = entry_matches.EntryMatches(database, contest.record, ADMIN)
    assert len(met.encounters(slow)) == len(met.page("slow", None, 0, 100)) == 12
    board = boards.load(database, contest.record)
    assert {row.id for row in database.rows(select(tournaments.c.id))} == board.round_ids


def test_a_slow_one_stops_at_the_first_rival_against_which_it_passes_the_limit(database):
    contest = Stepped(
        database, house=[*BAITS, *HOUSE], turns=200, repetitions=4, noise=1e-9, work_limit=0.6
    )
    contest.settle()
    contest.submit("slow", slow_if(IS_BAITED, 30_000))
    rounds = []
    while "slow" not in rows(contest):
        contest.step()
        rounds += [players_in_play(contest)] if contest.record.round_id else []
        contest.play()
    # The first round is dropped as soon as it proves slow.
    assert len(rounds[0]) == 11 > len(set().union(*rounds[1:]))
    assert rows(contest)["slow"].error.endswith("against bait 0)")
    assert_equals_a_fresh_run(contest)
