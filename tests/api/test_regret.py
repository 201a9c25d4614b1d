"""Regrets and their intervals, held to figures worked out from the matches' own totals."""

from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from app.local import named
from tests.cost_games import DIAMOND, LINEAR, all_paths, experts, table

SHIFTING = named("costs", "random_costs", shift_every=30)
HEDGE, LEADER = named("hedge", "hedge"), named("leader", "follow_the_leader")
REGRETS = ("policy_regret", "external_regret", "regret_to_best_decision")
UNEVEN = {"prob_end": 0.02}


def report(api, path):
    return {item["learner"]: item for item in api.items(f"{path}/regret")}


def totals(api, path, player):
    """The player's totals and the matches' turns."""
    matches = api.items(f"{path}/matches", player=player)
    return np.array([(match["totals"][0], match["turns"]) for match in matches]).T


def assert_estimates(item, field, differences, turns):
    value, count = differences.sum() / turns.sum(), len(turns)
    error = (differences - value * turns).std(ddof=1) / np.sqrt(count) / turns.mean()
    margin = stats.t.ppf(0.975, count - 1) * error
    assert margin > 0
    assert item[field] == pytest.approx(value)
    assert item[f"{field}_interval"] == pytest.approx([value - margin, value + margin])


def fixed_decisions(game):
    if game is DIAMOND:
        return [named(str(path), "path", edges=path) for path in all_paths(game)]
    return [named(name, "constant", play=name) for name in game.get("actions") or game["decisions"]]


@pytest.mark.parametrize("length", [{"turns": 100}, UNEVEN], ids=["even", "uneven"])
@pytest.mark.parametrize("game", [experts(4), LINEAR, DIAMOND], ids=lambda game: game["kind"])
def test_each_regret_has_one_baseline_and_a_paired_interval(sqlite_api, game, length):
    fixed = fixed_decisions(game)
    players = [HEDGE, LEADER, named("lazy", "lazy_leader"), *fixed]
    path = sqlite_api.play(players, opponents=[SHIFTING], game=game, repetitions=12, **length)
    costs = {each["name"]: totals(sqlite_api, path, each["name"])[0] for each in fixed}
    best, each_best = min(costs, key=lambda name: costs[name].sum()), np.min([*costs.values()], 0)
    found = report(sqlite_api, path)
    for name in found.keys() - {best}:
        item, (paid, turns) = found[name], totals(sqlite_api, path, name)
        assert_estimates(item, "policy_regret", paid - costs[best], turns)
        assert_estimates(item, "external_regret", paid - each_best, turns)
        assert_estimates(item, "regret_to_best_decision", paid - each_best, turns)
        assert str(item["best_decision"]) == best
        assert item["best_decision_score"] == pytest.approx(found[best]["score"])
        assert item["best_decision_cost"] == pytest.approx(each_best.sum() / turns.sum())
    assert found[best]["policy_regret_interval"] == pytest.approx([0, 0], abs=1e-15)


def test_a_learner_that_lacks_the_best_path_is_measured_against_it_too(sqlite_api):
    roads = {"kind": "shortest_path", "edges": [["s", "t"]] * 9, "source": "s", "target": "t"}
    costs = [{"name": "table", "definition": table([[82] * 8 + [62]] * 50)}]
    path = sqlite_api.play([HEDGE, LEADER], opponents=costs, game=roads | {"lengths": [*range(9)]})
    hedge, leader = report(sqlite_api, path).values()
    assert hedge["regret_to_best_decision_interval"] == [20, 20]
    assert hedge["external_regret"] == 0 <= hedge["regret_bound"] < 20
    assert leader["regret_to_best_decision"] == pytest.approx(leader["score"] - 62)


@pytest.mark.parametrize("opponent", [SHIFTING, named("costs", "congestion", base=[0.1, 0.7])])
@pytest.mark.parametrize("length", [{"turns": 20_000}, {"prob_end": 1e-4}])
def test_one_fixed_expert_leaves_no_regret_however_the_tiles_are_cut(sqlite_api, opponent, length):
    learner = named("one", "hedge", experts=[named("only", "cycle", play=["e1", "e2", "e2"])])
    path = sqlite_api.play(
        [learner], opponents=[opponent], game=experts(2), repetitions=101, **length
    )
    item = report(sqlite_api, path)["one"]
    assert item["policy_regret"] == item["external_regret"] == 0
    assert item["policy_regret_interval"] == item["external_regret_interval"] == [0, 0]


def test_intervals_join_over_tiles(sqlite_api):
    players, settings = (
        [HEDGE, *fixed_decisions(experts(2))],
        {"prob_end": 1e-4, "repetitions": 150},
    )
    path = sqlite_api.play(players, opponents=[SHIFTING], game=experts(2), **settings)
    (paid, turns), *fixed = (totals(sqlite_api, path, each["name"]) for each in players)
    costs, item = np.array(fixed)[:, 0], report(sqlite_api, path)["hedge"]
    assert_estimates(item, "external_regret", paid - costs.min(0), turns)
    assert_estimates(item, "policy_regret", paid - costs[costs.sum(1).argmin()], turns)


def test_in_a_game_of_payoffs_a_regret_is_what_was_not_earned(sqlite_api):
    path = sqlite_api.play(["hedge"], opponents=["always-cooperate"], repetitions=8, **UNEVEN)
    (item,), (earned, turns) = report(sqlite_api, path).values(), totals(sqlite_api, path, "hedge")
    for field in REGRETS[:2]:
        assert_estimates(item, field, 5 * turns - earned, turns)


@pytest.mark.parametrize("length", [{"turns": 100}, UNEVEN], ids=["even", "uneven"])
def test_an_interval_needs_two_repetitions_and_has_no_width_if_nothing_varies(sqlite_api, length):
    worse = named("worse", "constant", play="e2")
    players = [worse, named("learner", "hedge", experts=[worse])]
    steady = [named("costs", "random_costs", base=[0.1, 0.7], spread=0)]
    for repetitions in (1, 7):
        path = sqlite_api.play(
            players, opponents=steady, game=experts(2), repetitions=repetitions, **length
        )
        for item in report(sqlite_api, path).values():
            assert item["regret_to_best_decision"] == pytest.approx(0.6)
            for field in REGRETS:
                expected = [item[field]] * 2 if repetitions > 1 else None
                assert item[f"{field}_interval"] == expected


def test_whoever_paid_more_has_more_regret_over_many_repetitions(sqlite_api):
    players = [HEDGE, LEADER, named("perturbed", "perturbed_leader")]
    path = sqlite_api.play(players, opponents=[SHIFTING], game=DIAMOND, repetitions=200)
    ranked = sorted(report(sqlite_api, path).values(), key=lambda item: item["score"])
    for better, worse in pairwise(ranked):
        for field in REGRETS:
            assert worse[field] - better[field] == pytest.approx(worse["score"] - better["score"])
            low, high = worse[f"{field}_interval"]
            assert low < worse[field] < high
