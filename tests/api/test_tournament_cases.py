"""Tournaments with known answers, through HTTP, on both databases."""

import json

import numpy as np
import pytest

from app.local import named
from tests.outside_data import outside

CLASSICS = ["always-cooperate", "always-defect", "tit-for-tat", "alternator"]
COIN = {"C": 0.5, "D": 0.5}


def matrix(rows, columns, payoffs):
    return {"kind": "matrix", "actions": [list(rows), list(columns)], "payoffs": payoffs}


def total_of(name, match):
    return match["totals"][match["players"].index(name)]


def moves(api, path, match):
    history = api.read(f"{path}/matches/{match['id']}/history")
    return ["".join(actions) for actions in history["actions"]]


def axelrod(name):
    return json.loads(outside(f"axelrod/{name}.json").read_text())


def test_totals_and_wins(api):
    path = api.play(CLASSICS, turns=10, repetitions=1)
    table = api.standings(path)
    assert [table[name]["score"] * 30 for name in CLASSICS] == pytest.approx([45, 94, 62, 73])
    assert [table[name]["wins"] for name in CLASSICS] == [0, 3, 0, 2]
    assert [table[name]["rank"] for name in CLASSICS] == [4, 1, 3, 2]
    assert all(row["wins"] + row["draws"] + row["losses"] == 3 for row in table.values())
    assert all(row["score_interval"] is None for row in table.values())


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e12), (1, -1e12), (1e-200, 0)])
def test_standings_do_not_depend_on_the_payoffs_units(sqlite_api, scale, offset):
    def table(payoffs):
        game, players = matrix("CD", "CD", payoffs.tolist()), [*CLASSICS, "random"]
        return sqlite_api.standings(sqlite_api.play(players, game=game, seed=1))

    dilemma = np.array([[[3, 3], [0, 5]], [[5, 0], [1, 1]]])
    changed = table(dilemma * scale + offset)
    for name, plain in table(dilemma).items():
        assert all(changed[name][key] == plain[key] for key in ("rank", "wins", "losses"))
        width = np.ptp(changed[name]["score_interval"]) / scale
        assert width == pytest.approx(np.ptp(plain["score_interval"]), abs=1e-3)


def test_rounding_splits_no_tie_around_a_large_payoff(sqlite_api):
    payoffs = [[[1e9 + own, 1e9 + other] for other in (0.1, 0.2, 0.3)] for own in (0.1, 0.2, 0.3)]
    players = [named(play, "cycle", play=list(play)) for play in ("ac", "b", "cbba")]
    path = sqlite_api.play(players, game=matrix("abc", "abc", payoffs), turns=1000)
    assert {(row["rank"], row["draws"]) for row in sqlite_api.standings(path).values()} == {(1, 20)}


def test_equal_scores_share_a_rank(api):
    table = api.standings(api.play(["always-cooperate", "tit-for-tat", "grudger"]))
    assert [(row["rank"], row["score_interval"]) for row in table.values()] == [(1, [3, 3])] * 3


def test_rounding_never_splits_a_tie(api):
    game = matrix("ABC", "X", [[[0.1, 0]], [[0.2, 0]], [[0.3, 0]]])
    players = [named(order, "cycle", play=list(order)) for order in ("ABC", "CBA", "B", "A")]
    opponents = [named("x", "constant", play="X")]
    table = api.standings(api.play(players, opponents=opponents, game=game, turns=30_000))
    assert {name: row["rank"] for name, row in table.items()} == {
        "ABC": 1,
        "CBA": 1,
        "B": 1,
        "A": 4,
    }


def test_axelrods_own_totals(api):
    totals, automata = axelrod("totals_200_turns"), axelrod("automata")
    players = [{"name": name, "definition": automata[name]} for name in totals]
    matches = api.items(f"{api.play(players, repetitions=1)}/matches")
    played = {name: {} for name in totals}
    for match in matches:
        row, column = match["players"]
        if row != column:
            played[row][column], played[column][row] = match["totals"]
    assert played == totals


def test_axelrods_noisy_scores(api):
    expected = axelrod("expected_noisy_scores")
    players = [{"name": name, "definition": given} for name, given in axelrod("automata").items()]
    path = api.play(players, repetitions=400, noise=0.05)
    payoffs = api.read(f"{path}/payoffs")
    errors = [
        mean - expected[row][column]
        for row, means in zip(payoffs["rows"], payoffs["mean"], strict=True)
        for column, mean in zip(payoffs["columns"], means, strict=True)
        if row != column
    ]
    assert abs(np.mean(errors)) < 0.002
    assert np.std(errors) < 0.02
    covered = [
        row["score_interval"][0]
        <= np.mean(list(expected[name].values()))
        <= row["score_interval"][1]
        for name, row in api.standings(path).items()
    ]
    assert np.mean(covered) > 0.85


def test_negative_payoffs(api):
    table = api.standings(
        api.play(CLASSICS, game=matrix("CD", "CD", [[[-1, -1]] * 2] * 2), noise=0.1)
    )
    assert [(row["rank"], row["score"]) for row in table.values()] == [(1, -1)] * 4


@pytest.mark.parametrize("order", ["abc", "cab"])
def test_an_asymmetric_pair_meets_in_both_seats(api, order):
    players = [named(name, "constant", play="Opera") for name in order]
    path = api.play(players, game="battle-of-the-sexes", repetitions=1)
    assert [row["score"] for row in api.standings(path).values()] == [2.5] * 3
    assert len(api.items(f"{path}/matches", player="a", opponent="b")) == 2
    payoffs = api.read(f"{path}/payoffs")
    assert payoffs["rows"] == list(order)
    assert (payoffs["mean"], payoffs["column_mean"]) == ([[3] * 3] * 3, [[2] * 3] * 3)


def test_players_against_opponents(api):
    game = matrix("UD", "LMR", [[[1, 7], [2, 8], [3, 9]], [[4, 10], [5, 11], [6, 12]]])
    players, opponents = ([named(a, "constant", play=a) for a in side] for side in ("UD", "LMR"))
    path = api.play(players, opponents=opponents, game=game, repetitions=1)
    assert len(api.items(f"{path}/matches")) == 6
    assert api.read(f"{path}/payoffs") == {
        "rows": ["U", "D"],
        "columns": ["L", "M", "R"],
        "mean": [[1, 2, 3], [4, 5, 6]],
        "column_mean": [[7, 8, 9], [10, 11, 12]],
    }
    assert {name: row["score"] for name, row in api.standings(path).items()} == {"D": 5, "U": 2}


def test_a_player_may_also_be_an_opponent(api):
    path = api.play(["tit-for-tat", "always-defect"], opponents=["tit-for-tat"], turns=10)
    assert [row["score"] for row in api.standings(path).values()] == [3, 1.4]


def test_a_graph_of_pairings(api):
    edges = [["always-defect", "always-cooperate"], ["tit-for-tat", "always-cooperate"]]
    path = api.play(CLASSICS, edges=edges, repetitions=1)
    scores = {name: row["score"] for name, row in api.standings(path).items()}
    assert scores == {
        "always-defect": 5,
        "tit-for-tat": 3,
        "always-cooperate": 1.5,
        "alternator": None,
    }
    assert api.read(f"{path}/payoffs")["mean"][0] == [None, 0, 3, None]


def test_cycles_of_one_kind_stay_apart(api):
    cycles = [named(action, "cycle", play=[action]) for action in "CD"]
    path = api.play([*cycles, "always-cooperate"], turns=4, repetitions=1)
    found = (
        api.items(f"{path}/matches", player=name, opponent="always-cooperate") for name in "CD"
    )
    assert [total_of(name, match) for name, (match,) in zip("CD", found, strict=True)] == [12, 20]


def test_each_seat_has_its_own_fresh_state(api):
    path = api.play([named("c", "cycle", play=["C", "C", "D"])], turns=4, repetitions=2, noise=1e-9)
    assert [moves(api, path, match) for match in api.items(f"{path}/matches")] == [["CCDC"] * 2] * 2


def test_a_match_ignores_the_rest_of_the_roster(api):
    def results(players, repetitions):
        path = api.play(players, noise=0.05, repetitions=repetitions, turns=2000)
        matches = api.items(f"{path}/matches", player="random", opponent="tit-for-tat")[:3]
        return [(match["players"], match["totals"], moves(api, path, match)) for match in matches]

    first = results(["random", "tit-for-tat"], 3)
    assert results(["tit-for-tat", "random"], 3) == first
    assert results(["grudger", "tit-for-tat", "alternator", "random"], 900) == first


def test_repetitions_and_seats_draw_apart(api):
    path = api.play([named("coin", "constant", play=COIN)], repetitions=5)
    played = [side for match in api.items(f"{path}/matches") for side in moves(api, path, match)]
    assert len(set(played)) == 10


def test_both_histories_hold_what_was_played(api):
    path = api.play(
        ["tit-for-tat"], opponents=["always-cooperate"], noise=1, turns=4, repetitions=1
    )
    assert moves(api, path, api.items(f"{path}/matches")[0]) == ["DCCC", "DDDD"]


def test_a_random_end_weighs_matches_by_their_length(api):
    path = api.play(["always-defect", "tit-for-tat"], prob_end=0.1, repetitions=20_000)
    row = api.standings(path)["always-defect"]
    assert row["score"] == pytest.approx(1.4, abs=0.01)
    assert 0.005 < row["score_interval"][1] - row["score_interval"][0] < 0.015


def test_a_repetitions_pairings_share_one_capped_length(api):
    path = api.play(CLASSICS, prob_end=0.1, turns=12, repetitions=30)
    lengths = {(match["repetition"], match["turns"]) for match in api.items(f"{path}/matches")}
    assert len(lengths) == 30
    assert max(turns for _, turns in lengths) == 12


def test_sea_brings_tit_for_tat_to_cooperate_and_hedge_does_not(api):
    experts = ["always-cooperate", "always-defect"]
    learners = [named(kind, kind, experts=experts) for kind in ("sea", "hedge")]
    path = api.play(learners, opponents=["tit-for-tat"], turns=10_000, repetitions=1000)
    table = api.standings(path)
    assert table["sea"]["score"] == pytest.approx(2.35, abs=0.1)
    assert table["sea"]["median_score"] == pytest.approx(2.995, abs=0.01)
    assert table["hedge"]["score"] == pytest.approx(1, abs=0.01)

    (hedge,) = api.items(f"{path}/regret", learner="hedge")
    assert hedge["external_regret"] == pytest.approx(0, abs=0.01)
    assert hedge["policy_regret"] == pytest.approx(2, abs=0.01)
    assert [expert["score_alone"] for expert in hedge["experts"]] == [3, 1.0004]
    assert sum(expert["share"] for expert in hedge["experts"]) == pytest.approx(1)


@pytest.mark.parametrize(
    ("game", "expected"),
    [("rock-paper-scissors", "RRR"), ("stag-hunt", "StagStagStag"), ("matching-pennies", "HHH")],
)
def test_tit_for_tat_plays_other_games(api, game, expected):
    path = api.play(["tit-for-tat"], game=game, turns=3, repetitions=1)
    assert moves(api, path, api.items(f"{path}/matches")[0]) == [expected] * 2
