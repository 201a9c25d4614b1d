"""Regret within the stated bounds, at any scale of the costs."""

import math

import numpy as np
import pytest

from app.local import named
from tests.cost_games import DIAMOND, LINEAR, experts, label, table
from tests.playing import Duel

TURNS, COUNT = 3000, 6
HEDGE_BOUND = math.sqrt(TURNS * math.log(COUNT))
BOUNDED = [
    ({"kind": "hedge"}, HEDGE_BOUND),
    ({"kind": "hedge", "eta": 0.05}, 0.05 * TURNS / 8 + math.log(COUNT) / 0.05),
    ({"kind": "ada_hedge"}, HEDGE_BOUND + 2 + 4 / 3 * math.log(COUNT)),
    ({"kind": "ml_poly"}, math.sqrt(COUNT * (1 + math.log(1 + TURNS)) * (1 + TURNS))),
    ({"kind": "exp4"}, 2 * math.sqrt(COUNT) * HEDGE_BOUND),
    ({"kind": "regret_matching"}, math.sqrt(COUNT * TURNS)),
    ({"kind": "regret_matching", "plus": True}, math.sqrt(COUNT * TURNS)),
]
SCALE_FREE = [
    *({"kind": kind} for kind in ("hedge", "ada_hedge", "fixed_share", "ml_poly", "exp4")),
    {"kind": "regret_matching"},
    {"kind": "hedge", "credit": "followed"},
    {"kind": "sea_plus"},
]
EVERY = [*SCALE_FREE, {"kind": "sea"}, {"kind": "eee"}, {"kind": "fictitious_play"}]


def sequences():
    rng, turns = np.random.default_rng(2), np.arange(TURNS)[:, None]
    alone = np.arange(COUNT) == 0
    return {
        "coin flips": rng.integers(2, size=(TURNS, COUNT)),
        "one is a little better": rng.random((TURNS, COUNT)) < 0.5 - 0.08 * alone,
        "the leader always loses": turns % COUNT == np.arange(COUNT),
        "the worst becomes the best": alone == (turns < 0.4 * TURNS),
        "the best keeps changing": turns // 500 != np.arange(COUNT),
    }


SEQUENCES = sequences()
EASY = (np.random.default_rng(3).integers(5, size=(1000, 4)) + np.array([4, 3, 0, 4])) / 8


def play(learner, costs, repetitions=20, **game):
    return Duel(learner, table(costs), experts(costs.shape[1], **game), repetitions=repetitions)


@pytest.mark.parametrize("sequence", SEQUENCES)
@pytest.mark.parametrize(("learner", "bound"), BOUNDED, ids=[label(each) for each, _ in BOUNDED])
def test_regret_is_within_the_bound(learner, bound, sequence):
    assert play(learner, SEQUENCES[sequence], cost_range=[0, 1]).external_regret <= bound


@pytest.mark.parametrize("sequence", SEQUENCES)
def test_ada_hedge_regret_is_within_twice_its_gap(sequence):
    costs = SEQUENCES[sequence][:600] * 1.0
    trace = play({"kind": "ada_hedge"}, costs, 1).trace(range(600))
    regret = (trace["weights"] * costs)[:-1].sum() - costs[:-1].sum(0).min()
    assert regret <= 2 * trace["gap"][-1, 0]


@pytest.mark.parametrize("sequence", SEQUENCES)
def test_fixed_share_is_within_its_bound_of_the_best_switching_expert(sequence):
    costs, eta, alpha, pieces = SEQUENCES[sequence], 0.3, 0.002, 6
    best = costs.reshape(pieces, -1, COUNT).sum(1).min(1).sum()
    price = pieces * math.log(COUNT / alpha) - TURNS * math.log(1 - alpha)
    paid = play({"kind": "fixed_share", "eta": eta, "alpha": alpha}, costs).totals[:, 0].mean()
    assert paid - best <= price / eta + eta * TURNS / 8


def test_fixed_share_tracks_by_default_where_hedge_cannot():
    costs = SEQUENCES["the best keeps changing"]
    assert play({"kind": "fixed_share"}, costs).per_turn[:, 0].mean() < 0.1
    assert play({"kind": "hedge"}, costs).per_turn[:, 0].mean() > 0.7


@pytest.mark.parametrize("learner", SCALE_FREE, ids=label)
@pytest.mark.parametrize(
    ("scale", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9), (1e-100, 0), (1, -1e9)]
)
def test_defaults_do_not_depend_on_the_units(learner, scale, offset):
    plain, moved = (
        play(learner, costs, 200).books.turns_followed / 200_000
        for costs in (EASY, EASY * scale + offset)
    )
    assert plain[2] > 0.75
    np.testing.assert_allclose(moved, plain, atol=0.02)


def assert_finite(duel):
    turns = int(duel.lengths[0])
    for values in duel.trace([0, 1, 2, turns // 2, turns - 1]).values():
        assert np.isfinite(values).all()
    assert duel.books.turns_followed.sum() == duel.lengths.sum()


@pytest.mark.parametrize("learner", EVERY, ids=label)
def test_degenerate_costs_leave_every_figure_finite(learner):
    rng = np.random.default_rng(5)
    wild = rng.choice([-1e18, 1e18, 0, 5e-324, 1e-200, 1], (60, 3))
    growing = rng.random((60, 3)) * np.geomspace(1e-320, 1e18, 60)[:, None]
    for costs in (np.full((60, 3), 0.1), np.zeros((60, 3)), EASY[:60, :1], wild, growing):
        assert_finite(play(learner, costs, 2))


@pytest.mark.parametrize("eta", [1e-100, 1e100])
@pytest.mark.parametrize(
    "learner",
    [
        {"kind": "hedge"},
        {"kind": "hedge", "credit": "followed"},
        {"kind": "exp4"},
        *({"kind": "fixed_share", "alpha": alpha} for alpha in (0, 5e-324, 1e-150, 1)),
    ],
    ids=label,
)
def test_extreme_rates_leave_every_figure_finite(learner, eta):
    costs = np.random.default_rng(6).choice([-1e18, 1e18, 0, 1], (60, 3))
    assert_finite(play(learner | {"eta": eta}, costs, 2))


@pytest.mark.parametrize("learner", EVERY, ids=label)
def test_every_kind_plays_every_game(learner):
    assert_finite(Duel(learner, {"kind": "random_costs"}, LINEAR))
    assert_finite(Duel(learner | {"k": 3}, {"kind": "random_costs"}, DIAMOND))
    for actions in (["a"], [f"a{at}" for at in range(70)]):
        payoffs = [[[at % 3, 0]] for at in range(len(actions))]
        game = {"kind": "matrix", "actions": [actions, ["x"]], "payoffs": payoffs}
        assert_finite(Duel(learner, "random", game, noise=1.0))


def test_exp4_stays_finite_for_ten_million_turns():
    payoffs = [[[reward, 0]] for reward in (0, 1, 1)]
    game = {"kind": "matrix", "actions": [["a", "b", "c"], ["x"]], "payoffs": payoffs}
    learner = {"kind": "exp4", "experts": [named(play, "constant", play=play) for play in "ab"]}
    for noise, turns in ((0.0, 10**7), (0.1, 10**6)):
        duel = Duel(learner, "random", game, turns=turns, noise=noise)
        assert duel.trace([turns - 1])["weights"][0] == pytest.approx([0, 1], abs=1e-9)
        assert duel.per_turn[0, 0] == pytest.approx(1 - noise / 2, abs=0.003)


@pytest.mark.parametrize("learner", SCALE_FREE[:-2], ids=label)
def test_regret_vanishes_under_noise(learner):
    duel = Duel(learner, "always-cooperate", turns=50_000, noise=0.05, repetitions=4)
    assert abs(duel.external_regret) / 50_000 < 0.015
