"""Curves, traces, outcomes and evolution, checked against the histories that they summarise."""

import sqlite3
from collections import Counter, defaultdict
from contextlib import closing

import numpy as np
import pytest

from app.local import named

BOTH = ["always-cooperate", "always-defect"]
SEA = named("SEA", "sea", experts=BOTH)
HEDGE, EXP4 = (named(kind, kind) for kind in ("hedge", "exp4"))
LOPSIDED = {
    "kind": "matrix",
    "actions": [["up", "down"], ["l", "mid", "right"]],
    "payoffs": [[[1, 0], [0.25, 2], [-3, 1]], [[0, 4], [2, 0], [1, -1.5]]],
}
COSTS = {
    "game": {"kind": "expert_costs", "actions": ["a", "bb", "c"]},
    "opponents": [named("weather", "random_costs")],
}
BREAKS = "def strategy(mine, theirs, memory, game):\n    return 'C' * (len(mine) < 230)"
SETTINGS = {
    "stored once": {"players": [*BOTH, "tit-for-tat", "random", SEA], "turns": 30},
    "random ends": {"players": ["grudger", SEA, HEDGE], "prob_end": 0.2, "noise": 0.1},
    "asymmetric": {"players": [HEDGE, EXP4], "game": LOPSIDED, "turns": 25},
    "opponents": {"players": [SEA, "alternator"], "opponents": ["alternator", HEDGE], "turns": 9},
    "costs": {"players": [HEDGE, EXP4], "turns": 20} | COSTS,
}


def histories(api, path, **filters):
    matches = api.items(f"{path}/matches", **filters)
    return [api.read(f"{path}/matches/{m['id']}/history", limit=100_000) for m in matches]


def shares(counts):
    return {key: count / counts.total() for key, count in counts.items()}


def occurred(reported):
    return {key: share for key, share in reported.items() if share}


def check_curves(curves, rows):
    running = [np.cumsum(row) / np.arange(1, len(row) + 1) for row in rows]
    alive = [[row[turn - 1] for row in running if len(row) >= turn] for turn in curves["turns"]]
    assert curves["turns"][-1] == max(map(len, rows))
    assert curves["repetitions_used"] == sum(curves["final"]["histogram"]["counts"]) == len(rows)
    assert curves["matches"] == list(map(len, alive))
    assert curves["mean"] == pytest.approx(list(map(np.mean, alive)))
    expected = np.array([np.quantile(values, curves["levels"]) for values in alive]).T
    assert np.array(curves["quantiles"]) == pytest.approx(expected)
    finals = np.quantile([row[-1] for row in running], curves["levels"])
    assert curves["final"]["quantiles"] == pytest.approx(finals)


def check_outcomes(item, played):
    """`played` has each match's own actions and the opponent's."""
    actions, outcomes, replies = Counter(), Counter(), defaultdict(Counter)
    for own, theirs in played:
        keys = [f"{a},{b}" if b else a for a, b in zip(own, theirs, strict=True)]
        actions.update(own)
        outcomes.update(keys)
        for (key, reply), count in Counter(zip(keys, own[1:], strict=False)).items():
            replies[key][reply] += count
    assert item["turns"] == actions.total()
    assert occurred(item["actions"]) == shares(actions)
    assert occurred(item["outcomes"]) == shares(outcomes)
    assert occurred(item["openings"]) == shares(Counter(own[0] for own, _ in played))
    assert {key: occurred(row) for key, row in item["replies"].items()} == {
        key: shares(counts) for key, counts in replies.items()
    }


@pytest.mark.parametrize("case", SETTINGS)
def test_curves_and_outcomes_agree_with_the_histories(sqlite_api, case):
    api = sqlite_api
    path = api.play(**SETTINGS[case], repetitions=4)
    payoffs, actions = defaultdict(list), defaultdict(list)
    for history in histories(api, path):
        for side, seat in enumerate(("row", "column")[: 1 if case == "costs" else 2]):
            one, other = history["players"][:: -1 if side else 1]
            if one != other or case == "opponents":
                payoffs[one, other, seat].append(history["payoffs"][side])
                actions[one, other, seat].append(history["actions"][:: -1 if side else 1])
    for (one, other, seat), rows in payoffs.items():
        curves = api.read(f"{path}/curves", player=one, opponent=other, seat=seat, points=7)
        check_curves(curves, rows)

    listed = api.items(f"{path}/outcomes", limit=3)
    assert len(listed) == len(SETTINGS[case]["players"]) * (2 if case == "asymmetric" else 1)
    last = list(actions)[-1][1]
    for rival, items in ((None, listed), (last, api.items(f"{path}/outcomes", opponent=last))):
        for item in items:
            played = [
                match
                for (one, other, seat), matches in actions.items()
                if one == item["name"] and item["seat"] in (None, seat) and rival in (None, other)
                for match in matches
            ]
            check_outcomes(item, played)


def test_a_pairing_that_spans_batches_and_chunks(api):
    coins = [named(str(n), "constant", play={"C": n / 100, "D": 1 - n / 100}) for n in range(100)]
    crowd = named("crowd", "hedge", experts=coins)
    path = api.play([crowd], opponents=["random"], turns=60_000, repetitions=4, regret=False)
    played = histories(api, path)
    curves = api.read(f"{path}/curves", player="crowd", opponent="random", spacing="log")
    check_curves(curves, [history["payoffs"][0] for history in played])

    path = api.play(["alternator"], opponents=["tit-for-tat"], turns=1_200_001, repetitions=3)
    (item,) = api.items(f"{path}/outcomes")
    assert item["cooperation_rate"] == 600_001 / 1_200_001
    assert item["replies"]["C,D"] == item["replies"]["C,C"] == {"C": 0, "D": 1}
    assert item["replies"]["D,C"] == {"C": 1, "D": 0}
    curves = api.read(f"{path}/curves", player="alternator", opponent="TFT", points=3)
    assert curves["mean"] == [3, (3 + 5 * 300_000) / 600_001, (3 + 5 * 600_000) / 1_200_001]


def test_the_final_scores_of_sea_are_bimodal(sqlite_api):
    path = sqlite_api.play([SEA], opponents=["tit-for-tat"], turns=5000, repetitions=400)
    curves = sqlite_api.read(f"{path}/curves", player="SEA", opponent="tit-for-tat", bins=5)
    low, *middle, high = curves["final"]["histogram"]["counts"]
    assert min(low, high) > max(middle)


def test_many_actions_shorten_a_page_and_then_drop_the_replies(sqlite_api):
    for count, has_replies in ((50, True), (256, False)):
        names = [f"a{n}" for n in range(count)]
        game = {"kind": "matrix", "actions": [names] * 2, "payoffs": [[[0, 0]] * count] * count}
        players = [named(name, "constant", play=name) for name in names[-4:]]
        path = sqlite_api.play(players, game=game, turns=5, repetitions=1)
        assert len(sqlite_api.read(f"{path}/outcomes")["items"]) < 4
        *_, item = sqlite_api.items(f"{path}/outcomes")
        assert occurred(item["outcomes"]) == {f"{names[-1]},{n}": 1 / 3 for n in names[-4:-1]}
        assert (item["replies"] is not None) == has_replies


def test_a_trace_is_of_the_stored_match(api):
    path = api.play([SEA, HEDGE], turns=300, repetitions=2, noise=0.05)
    match = api.items(f"{path}/matches", player="SEA", opponent="hedge")[1]
    address = f"{path}/matches/{match['id']}"
    trace, history = api.read(f"{address}/trace"), api.read(f"{address}/history")
    sea, hedge = trace["learners"]
    assert (trace["turns"], sea["experts"]) == (list(range(300)), BOTH)
    followed = np.array(history["experts"][0])[:, None] == BOTH
    assert (np.array(sea["figures"]["S"]) <= followed.cumsum(axis=0)).all()
    assert sea["figures"]["S"][-1] == pytest.approx(followed.sum(axis=0), abs=30)
    assert np.sum(hedge["figures"]["weights"], axis=1) == pytest.approx(1)
    few = api.read(f"{address}/trace", points=3, turns=101)
    assert few["turns"] == [0, 50, 100]
    assert few["learners"][0]["figures"]["M"] == sea["figures"]["M"][:101:50]


def test_a_trace_is_bounded_and_needs_the_same_engine(sqlite_api, sqlite_server):
    game = {"kind": "expert_costs", "actions": [str(n) for n in range(2000)]}
    path = sqlite_api.play([HEDGE], turns=300, repetitions=1, **COSTS | {"game": game})
    address = f"{path}/matches/{sqlite_api.items(f'{path}/matches')[0]['id']}/trace"
    assert len(sqlite_api.read(address)["turns"]) == 250
    assert "at most 250 points" in sqlite_api.get(address, params={"points": 251}).text
    file = sqlite_server.folder / "arena.db"
    with closing(sqlite3.connect(file, timeout=30)) as database, database:
        database.execute("UPDATE tournaments SET engine = '0' WHERE id = ?", [path.split("/")[-1]])
    assert sqlite_api.get(address).status_code == 409


@pytest.mark.parametrize("payoffs", [(-1, -3, 0, -2), (2, -1, 3, 0)])
def test_the_defector_takes_over(sqlite_api, payoffs):
    r, s, t, p = payoffs
    game = {
        "kind": "matrix",
        "actions": [["C", "D"]] * 2,
        "payoffs": [[[r, r], [s, t]], [[t, s], [p, p]]],
    }
    path = sqlite_api.play(BOTH[::-1], game=game, turns=5)
    flow = sqlite_api.read(f"{path}/evolution/replicator", players=BOTH, start=[9, 1])
    assert flow["shares"][0] == pytest.approx([0.9, 0.1])
    assert flow["shares"][-1] == pytest.approx([0, 1], abs=1e-9)
    assert 0 <= np.min(flow["shares"]) <= np.max(flow["shares"]) <= 1
    moran = sqlite_api.read(f"{path}/evolution/fixation", population=2, selection=0.5)
    assert moran["names"] == BOTH[::-1]
    assert moran["probabilities"][0][1] == pytest.approx(1 / (1 + np.exp(0.5 * (s - t))))


def test_a_failed_entrant_is_left_out(sqlite_api):
    path = sqlite_api.play([*BOTH, named("x", "python", source=BREAKS)], turns=240)
    assert sqlite_api.read(f"{path}/evolution/replicator")["names"] == BOTH
    outcomes = sqlite_api.items(f"{path}/outcomes")
    assert [(item["turns"], item["cooperation_rate"]) for item in outcomes] == [
        (2400, 1),
        (2400, 0),
    ]
    assert sqlite_api.get(f"{path}/curves?player=x&opponent={BOTH[0]}").status_code == 409
    assert sqlite_api.get(f"{path}/evolution/fixation?players=x").status_code == 422
    assert ",x: " in sqlite_api.get(f"{path}/matches.csv").text.replace('"', "")


@pytest.mark.parametrize(
    ("settings", "route", "status", "words"),
    [
        ({"opponents": BOTH}, "evolution/replicator", 409, "round robin"),
        ({"players": [HEDGE], "game": LOPSIDED}, "evolution/fixation", 409, "symmetric"),
        ({"edges": [BOTH]}, "evolution/replicator", 409, "self-play"),
        ({}, "evolution/replicator?start=1", 422, "each of 2"),
        ({}, "evolution/replicator?duration=nan", 422, "duration"),
        ({}, "evolution/fixation?selection=inf", 422, "selection"),
        ({}, "curves?player=nobody&opponent=always-defect", 404, "nobody"),
        (SETTINGS["costs"], "curves?player=weather&opponent=hedge", 404, "no score"),
        ({}, "matches/20/trace", 404, "no match"),
    ],
)
def test_refusals(sqlite_api, settings, route, status, words):
    response = sqlite_api.get(f"{sqlite_api.play(**{'players': BOTH} | settings)}/{route}")
    assert (response.status_code, words in response.text) == (status, True), response.text
