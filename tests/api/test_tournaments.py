"""A tournament's life, and reading its results."""

import json

import pytest
from httpx_sse import connect_sse

from app.local import named
from harness.servers import eventually

PAIR = ["random", "tit-for-tat"]
ENDLESS = {
    "players": [named("sea", "sea")],
    "opponents": ["random"],
    "turns": 10**9,
    "repetitions": 1,
    "regret": False,
}


def test_a_drawn_seed_is_reported_and_reproduces(api):
    first = api.play(PAIR, seed=None)
    seed = api.read(first)["seed"]
    assert 0 <= seed < 2**53
    assert api.standings(api.play(PAIR, seed=seed)) == api.standings(first)
    assert api.read(api.play(PAIR, seed=2**63 - 1))["seed"] == 2**63 - 1


def test_an_idempotency_key_queues_once(api):
    def post(**changes):
        body = {"game": "chicken", "players": PAIR} | changes
        return api.post("/v1/tournaments", json=body, headers={"Idempotency-Key": "once"})

    assert post().json()["id"] == post().json()["id"]
    assert post(turns=7).status_code == 422


def test_a_long_match_reports_progress_and_can_be_cancelled(api):
    path = api.queue(**ENDLESS)
    progress = eventually(lambda: (now := api.read(path)["progress"])["done"] and now)
    assert 0 < progress["done"] < progress["total"] == 10**9
    assert api.get(f"{path}/standings").status_code == 409
    api.play(PAIR)
    assert api.post(f"{path}/cancel").json()["status"] == "cancelled"
    assert api.delete(path).status_code == 204
    assert api.get(path).status_code == 404


def test_a_finished_tournament_cannot_be_cancelled(api):
    path = api.play(PAIR)
    assert api.post(f"{path}/cancel").status_code == 409
    assert api.read(path)["status"] == "finished"


def test_events_follow_the_progress_to_the_end(api):
    path = api.queue(PAIR, repetitions=50, turns=500_000, noise=0.01)
    with connect_sse(api, "GET", f"{path}/events") as source:
        events = [json.loads(event.data) for event in source.iter_sse()]
    done = [event["progress"]["done"] for event in events]
    assert done == sorted(done)
    assert (events[-1]["status"], done[-1]) == ("finished", events[-1]["progress"]["total"])


def test_tournaments_are_listed_newest_first(api):
    paths = [api.play(PAIR) for _ in range(3)]
    first = api.read("/v1/tournaments", limit=2, status="finished")
    listed = first["items"] + api.read(first["next"])["items"][:1]
    assert [f"/v1/tournaments/{item['id']}" for item in listed] == paths[::-1]


def test_matches_page_across_batches(api):
    path = api.play(PAIR, repetitions=700, turns=10_000, noise=0.1)
    matches = api.items(f"{path}/matches", limit=333)
    assert [match["repetition"] for match in matches] == list(range(700)) * 3
    assert api.read(f"{path}/matches/{matches[1000]['id']}") == matches[1000]
    assert api.get(f"{path}/matches/{matches[-1]['id'] + 1}").status_code == 404
    assert len(api.items(f"{path}/matches", player="TFT")) == 1400


def test_a_history_pages_through_its_chunks(api):
    learner = named("learner", "hedge", experts=["tit-for-tat", "random", "alternator"])
    path = api.play([learner], opponents=["random"], game="shapley", turns=350_001, repetitions=2)
    match = api.items(f"{path}/matches")[1]
    address, totals, turns = f"{path}/matches/{match['id']}/history?limit=100000", [0, 0], 0
    while address:
        page = api.read(address)
        assert page["start"] == turns
        assert page["experts"][1] is None
        theirs = page["actions"][1]
        for turn in range(1, 500):
            if page["experts"][0][turn] == "tit-for-tat":
                assert page["actions"][0][turn] == theirs[turn - 1]
        totals = [
            total + sum(payoffs) for total, payoffs in zip(totals, page["payoffs"], strict=True)
        ]
        address, turns = page["next"], turns + len(theirs)
    assert (turns, totals) == (match["turns"], match["totals"])
    assert api.read(f"{path}/matches/{match['id']}/history", start=turns)["actions"] == [[], []]


def test_any_text_may_name_an_inline_entrant(api):
    name = '<b>"=1+1\x00\n/ü'
    path = api.play([named(name, "cycle", play="*"), "grudger"], repetitions=1)
    assert name in api.standings(path)
    assert len(api.items(f"{path}/matches", player=name)) == 2


def test_regret_in_both_seats_and_without_the_extra_matches(api):
    players = [named("learner", "hedge"), named("heads", "constant", play="H")]
    report = api.items(f"{api.play(players, game='matching-pennies')}/regret")
    assert [(item["seat"], [e["score_alone"] for e in item["experts"]]) for item in report] == [
        ("row", [-1, 1]),
        ("column", [1, -1]),
    ]
    assert all(item["policy_regret"] == pytest.approx(item["external_regret"]) for item in report)
    report = api.items(f"{api.play(players, game='matching-pennies', regret=False)}/regret")
    assert [item["policy_regret"] for item in report] == [None, None]


def test_the_slides_worked_table(api):
    game = {"kind": "expert_costs", "actions": ["e1", "e2", "e3", "e4"]}
    rows = [
        [0.2, 0.5, 1, 0.5],
        [0.7, 0.2, 0.3, 0.1],
        [0.3, 0.6, 0.8, 1],
        [0.1, 0.6, 0.4, 0],
        [0.5, 0.2, 0.3, 0.4],
    ]
    players = [named("leader", "follow_the_leader"), named("first", "constant", play="e1")]
    path = api.play(players, opponents=[named("table", "cost_table", costs=rows)], game=game)
    table = api.standings(path)
    assert [(name, row["wins"]) for name, row in table.items()] == [
        ("first", None),
        ("leader", None),
    ]
    match = api.items(f"{path}/matches", player="leader")[0]
    assert match["totals"] == [2.5, None]
    history = api.read(f"{path}/matches/{match['id']}/history")
    assert history["actions"][0] == ["e1", "e1", "e4", "e1", "e1"]
    assert history["payoffs"][0] == [0.2, 0.7, 1, 0.1, 0.5]
    (report,) = api.items(f"{path}/regret", learner="leader")
    assert (report["best_decision"], report["leader_changes"]) == ("e1", 2)
    assert report["external_regret"] == report["policy_regret"] == pytest.approx(0.7 / 5)


def test_a_history_shows_the_path_taken(api):
    game = {
        "kind": "shortest_path",
        "edges": [["s", "a"], ["a", "t"], ["s", "t"]],
        "source": "s",
        "target": "t",
    }
    costs = named("costs", "cost_table", costs=[[0, 0, 1], [2, 2, 0], [0, 0, 0], [0, 0, 0]])
    path = api.play([named("leader", "follow_the_leader")], opponents=[costs], game=game)
    assert api.read(f"{path}/matches/{api.items(f'{path}/matches')[3]['id']}/history", start=1)[
        "actions"
    ][0] == [[0, 1], [2], [2]]
