"""The learners that judge an expert by what it earned when followed."""

import numpy as np
import pytest
from pydantic import ValidationError

from app.errors import InvalidError
from app.local import named
from tests.cost_games import experts, table
from tests.playing import Duel

CONSTANTS = ["always-cooperate", "always-defect"]
IN_PHASES = ["sea", "eee", "sea_plus"]


def against_tit_for_tat(kind, **conditions):
    return Duel({"kind": kind, "experts": CONSTANTS}, "tit-for-tat", **conditions)


@pytest.mark.parametrize(
    ("turns", "repetitions", "mean", "median", "stuck"),
    [(200, 4000, 2.12, 2.87, 0.42), (10_000, 1000, 2.35, 2.995, 0.30), (10**6, 40, 2.63, 3, 0.17)],
)
def test_sea_against_tit_for_tat(turns, repetitions, mean, median, stuck):
    scores = against_tit_for_tat("sea", turns=turns, repetitions=repetitions).per_turn[:, 0]
    error = 0.9 / np.sqrt(repetitions)
    assert scores.mean() == pytest.approx(mean, abs=0.03 + 2.5 * error)
    assert np.median(scores) == pytest.approx(median, abs=0.05)
    assert (scores < 2).mean() == pytest.approx(stuck, abs=0.02 + 1.25 * error)


def test_hedge_has_no_regret_against_tit_for_tat_and_earns_a_third_of_cooperation():
    duel = against_tit_for_tat("hedge", turns=10_000, repetitions=10)
    assert duel.per_turn[:, 0].mean() == pytest.approx(1, abs=0.03)
    assert abs(duel.external_regret) / 10_000 < 0.01


def test_sea_plus_is_never_stuck_against_tit_for_tat():
    assert (
        against_tit_for_tat("sea_plus", turns=10_000, repetitions=100).per_turn[:, 0].min() > 2.95
    )


@pytest.mark.parametrize(
    ("options", "explorations"),
    [
        ({}, sum(i**-0.5 for i in range(1, 1001))),
        ({"rate": 0.5, "power": 0.25}, sum(0.5 * i**-0.25 for i in range(1, 1001))),
        ({"schedule": "constant"}, 100),
        ({"schedule": "constant", "rate": 0}, 0),
        ({"schedule": "explore_then_exploit"}, 20),
        ({"schedule": "explore_then_exploit", "explore_phases": 300, "rate": 0.5}, 150),
    ],
)
def test_eee_explores_by_its_schedule(options, explorations):
    learner = {"kind": "eee", "phase_length": 1, **options}
    duel = Duel(learner, table([[0, 1]] * 1000), experts(2), repetitions=300)
    assert duel.totals[:, 0].mean() == pytest.approx(explorations / 2, rel=0.03, abs=1.1)


@pytest.mark.parametrize(
    ("options", "field"),
    [({"schedule": "constant", "power": 1}, "power"), ({"explore_phases": 5}, "explore_phases")],
)
def test_eee_refuses_a_parameter_of_another_schedule(options, field):
    with pytest.raises((InvalidError, ValidationError), match="belongs to the schedule") as refusal:
        Duel({"kind": "eee", **options}, "random")
    assert field in repr(refusal.value) + repr(vars(refusal.value))


@pytest.mark.parametrize("kind", IN_PHASES)
@pytest.mark.parametrize("safe", ["maximin", "hedge"])
@pytest.mark.parametrize(
    "opponent",
    [
        {"kind": "fictitious_play"},
        {"kind": "fixed_share", "eta": 1, "alpha": 0.05},
        {"kind": "imitate"},
        {"kind": "cycle", "play": ["T"] * 30 + ["H"] * 70},
    ],
    ids=lambda opponent: opponent["kind"],
)
def test_a_safe_expert_secures_the_maximin_value(kind, safe, opponent):
    learner = {"kind": kind, "experts": [named("H", "constant", play="H"), named(safe, safe)]}
    duel = Duel(learner, opponent, "matching-pennies", turns=100_000, repetitions=5)
    # SEA explores so seldom that a few matches in a hundred have yet to give the expert its due.
    assert np.median(duel.per_turn[:, 0]) > (-0.08 if kind == "eee" else -0.03)


@pytest.mark.parametrize("kind", [*IN_PHASES, "hedge"])
def test_a_learner_under_a_phase_learner_learns_only_when_it_is_followed(kind):
    """A leader's advice shows what it has learnt from."""
    costs = np.random.default_rng(1).normal(size=(400, 3))
    panel = [named("first", "constant", play="e1"), named("leader", "follow_the_leader")]
    duel = Duel({"kind": kind, "experts": panel}, table(costs), experts(3), seed=2)
    followed = duel.stretch().tracks["row_experts"] == 1
    heeded = followed if kind in IN_PHASES else np.ones(400, bool)
    advice = np.array([costs[:turn][heeded[:turn]].sum(0).argmin() for turn in range(400)])
    assert 0 < followed.sum() < 400
    assert duel.stretch().actions(0).tolist() == (advice * followed).tolist()
