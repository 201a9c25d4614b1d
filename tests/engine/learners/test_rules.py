"""Each kernel against a plain reading of its rule, given the recorded history."""

import math

import numpy as np
import pytest

from app.engine.games.matrix import noise_matrix
from app.engine.learners.exponential import decay
from app.local import named
from tests.cost_games import experts, label, table
from tests.outside_data import outside
from tests.playing import Duel

TURNS = 120
RANDOM = np.random.default_rng(4)
COSTS = RANDOM.random((TURNS, 5)) * [1, 0.9, 1, 0.8, 1]
VECTORS = RANDOM.normal(size=(4, 5))
PAYOFFS = RANDOM.normal(size=(3, 2, 2))
MATRIX = {"kind": "matrix", "actions": [["a", "b", "c"], ["x", "y"]], "payoffs": PAYOFFS.tolist()}
NOISE = 0.1


def shares(weights):
    return weights / weights.sum() if weights.any() else np.full(len(weights), 1 / len(weights))


def softmin(totals, eta):
    return shares(np.exp(-eta * (totals - totals.min())))


def hedge(losses, spans, eta=None):
    for seen in range(1, len(losses)):
        rate = eta or 2 * math.sqrt(math.log(losses.shape[1]) / (seen + 1)) / spans[seen - 1]
        yield softmin(losses[:seen].sum(0), rate)


def ada_hedge(losses, spans):
    count, gap = losses.shape[1], 0.0
    weights, totals = shares(np.ones(count)), np.zeros(count)
    for loss in losses[:-1]:
        mix = loss.min()
        if gap:
            eta = math.log(count) / gap
            mix -= math.log(weights @ np.exp(-eta * (loss - loss.min()))) / eta
        gap, totals = gap + weights @ loss - mix, totals + loss
        weights = softmin(totals, math.log(count) / gap)
        yield weights


def fixed_share(losses, spans, eta=None, alpha=None):
    count = losses.shape[1]
    weights = shares(np.ones(count))
    for turn, loss in enumerate(losses[:-1], 2):
        share = 1 / turn if alpha is None else alpha
        switches = max(share, 1 / turn)
        rate = eta or 2 * math.sqrt(switches * math.log(count / switches)) / spans[turn - 2]
        weights = share / count + (1 - share) * shares(weights * np.exp(-rate * loss))
        yield weights


def ml_poly(losses, spans):
    weights, regrets = shares(np.ones(losses.shape[1])), []
    for loss in losses[:-1]:
        regrets.append(weights @ loss - loss)
        squares = np.square(regrets)
        weights = shares(np.sum(regrets, 0).clip(0) / (squares.max() + squares.sum(0)))
        yield weights


def regret_matching(losses, spans, plus=False):
    weights, regrets = shares(np.ones(losses.shape[1])), 0
    for loss in losses[:-1]:
        regrets = (regrets + weights @ loss - loss).clip(0 if plus else -np.inf)
        weights = shares(regrets.clip(0))
        yield weights


def indices(duel, side):
    return duel.stretch().actions(side).astype(int)


def in_matrix(learner):
    duel = Duel(learner, "random", MATRIX, turns=TURNS, noise=NOISE)
    expected = -noise_matrix(3, NOISE) @ PAYOFFS[..., 0]
    return duel, expected.T[indices(duel, 1)], np.full(TURNS, np.ptp(PAYOFFS[..., 0]))


def spans_so_far(losses):
    return np.maximum.accumulate(losses.max(1)) - np.minimum.accumulate(losses.min(1))


def in_expert_costs(learner):
    return Duel(learner, table(COSTS), experts(5)), COSTS, spans_so_far(COSTS)


def in_linear(learner):
    game = {"kind": "linear", "decisions": dict(zip("abcd", VECTORS.tolist(), strict=True))}
    losses = COSTS @ VECTORS.T
    return Duel(learner, table(COSTS), game), losses, spans_so_far(losses)


@pytest.mark.parametrize("play", [in_matrix, in_expert_costs, in_linear])
@pytest.mark.parametrize(
    ("rule", "options"),
    [
        (hedge, {}),
        (hedge, {"eta": 0.7}),
        (ada_hedge, {}),
        (fixed_share, {}),
        (fixed_share, {"alpha": 0.05}),
        (fixed_share, {"eta": 2, "alpha": 0}),
        (fixed_share, {"eta": 2, "alpha": 1}),
        (ml_poly, {}),
        (regret_matching, {}),
        (regret_matching, {"plus": True}),
    ],
)
def test_weights_follow_the_rule(play, rule, options):
    duel, losses, spans = play({"kind": rule.__name__, **options})
    expected = list(rule(losses, spans, **options))
    np.testing.assert_allclose(duel.trace(range(1, TURNS))["weights"], expected, atol=1e-9)


def test_experts_are_drawn_by_their_weights():
    duel = Duel(
        {"kind": "hedge", "eta": 1}, table([[0, 1, 900, 2]] * 2), experts(4), repetitions=4000
    )
    second_turn = duel.books.turns_followed / 4000 - 1 / 4
    np.testing.assert_allclose(second_turn, softmin(np.array([0, 1, 900, 2]), 1), atol=0.03)


def test_exp4_divides_by_the_chance_after_noise():
    advice = [0, 1, 1]
    panel = [named(str(at), "constant", play="abc"[action]) for at, action in enumerate(advice)]
    duel, _, spans = in_matrix({"kind": "exp4", "experts": panel})
    played, losses = indices(duel, 0), -PAYOFFS[..., 0]
    assert 2 in played
    weights, estimates, expected = shares(np.ones(3)), 0, []
    for turn, (mine, theirs) in enumerate(zip(played, indices(duel, 1), strict=True), 2):
        chances = noise_matrix(3, NOISE)[advice, mine]
        estimates += chances * (losses[mine, theirs] - losses.min()) / (weights @ chances)
        weights = softmin(estimates, math.sqrt(math.log(3) / (3 * turn)) / spans[0])
        expected.append(weights)
    np.testing.assert_allclose(duel.trace(range(1, TURNS))["weights"], expected[:-1], atol=1e-9)


def test_hedge_can_weigh_the_averages_achieved_when_followed():
    duel, costs, _ = in_expert_costs({"kind": "hedge", "credit": "followed", "eta": 0.05})
    followed, expected = indices(duel, 0), []
    for seen in range(1, TURNS):
        paid = costs[np.arange(seen), followed[:seen]]
        own = [paid[followed[:seen] == expert] for expert in range(5)]
        means = np.array([each.mean() if len(each) else paid.min() for each in own])
        expected.append(softmin(seen * means, 0.05))
    np.testing.assert_allclose(duel.trace(range(1, TURNS))["weights"], expected, atol=1e-9)


@pytest.mark.parametrize(
    ("learner", "first", "growth"),
    [
        ({"kind": "sea"}, 1, 1),
        ({"kind": "eee"}, 1, 1),
        ({"kind": "eee", "schedule": "constant", "rate": 0.5, "phase_length": 4}, 4, 0),
        ({"kind": "eee", "phase_length": 2, "phase_growth": 3}, 2, 3),
    ],
    ids=lambda value: label(value) if isinstance(value, dict) else None,
)
def test_phases_have_their_lengths_and_means(learner, first, growth):
    duel, costs, _ = in_expert_costs(learner)
    followed, trace = indices(duel, 0), duel.trace(range(TURNS))
    means, counts, turns, start = np.zeros(5), np.zeros(5, int), np.zeros(5), 0
    while start < TURNS:
        expert = followed[start]
        length = first + growth * counts[expert]
        counts[expert] += 1
        assert set(followed[start : start + length]) == {expert}
        for name, values in (("M", means), ("N", counts), ("S", turns)):
            np.testing.assert_allclose(trace[name][start], values)
        turns[expert] += length
        step = 2 / (counts[expert] + 1) if learner["kind"] == "sea" else length / turns[expert]
        means[expert] += step * (-costs[start : start + length, expert].mean() - means[expert])
        start += length


def test_fictitious_play_answers_the_frequencies():
    duel = Duel({"kind": "fictitious_play"}, "random", MATRIX, turns=TURNS)
    frequencies = np.cumsum(np.eye(2)[indices(duel, 1)], 0)[:-1]
    assert indices(duel, 0).tolist() == [0, *(frequencies @ PAYOFFS[..., 0].T).argmax(1)]


@pytest.mark.parametrize(
    ("learner", "column"),
    [({"kind": "hedge"}, "EWA_plain"), ({"kind": "fixed_share", "alpha": 0.01}, "FS_plain")],
)
def test_weights_give_the_forecasts_of_opera(learner, column):
    days = np.genfromtxt(outside("forecasts/opera_load_experts.csv"), delimiter=",", skip_header=1)
    load, forecasts = days[:, 1:2], days[:, 2:]
    path = outside("forecasts/opera_reference_predictions.csv")
    duel = Duel(learner | {"eta": 1e-7}, table((forecasts - load) ** 2), experts(65))
    predicted = (duel.trace(range(len(days)))["weights"] * forecasts).sum(1)
    reference = np.genfromtxt(path, delimiter=",", names=True)[column]
    np.testing.assert_allclose(predicted, reference, rtol=1e-10)


def test_decay_is_the_exponential():
    points = np.geomspace(1e-12, 399, 500)
    values = [decay.py_func(point) for point in points]
    np.testing.assert_allclose(values, np.exp(-points), rtol=1e-13)
    assert (decay.py_func(0.0), decay.py_func(400.0)) == (1, 0)
