"""A quick form of benchmarks/sea_plus.py, on a seed that the constants were not chosen on."""

from dataclasses import replace

import numpy as np
import pytest

from app.local import named
from benchmarks.sea_plus import (
    axelrod_settings,
    catalogue_settings,
    generated_settings,
    untuned_settings,
    variant,
)
from tests.outside_data import outside
from tests.playing import Duel

GENERATED = list(generated_settings(np.random.default_rng(11)))
# In Chicken, SEA has too little regret against these for a ratio to be steady.
CATALOGUE = [each for each in catalogue_settings() if not each.name.startswith("Chicken")]
UNTUNED = list(untuned_settings(np.random.default_rng(11)))


def ratio(setting, turns, repetitions):
    conditions = {"turns": turns, "repetitions": repetitions, "seed": 11}
    sea, plus = setting.policy_regret(["sea", "sea_plus"], **conditions).mean(1)
    return plus / sea


@pytest.mark.parametrize(
    "setting", GENERATED + CATALOGUE + UNTUNED[:2], ids=lambda setting: setting.name
)
def test_it_has_a_quarter_of_the_regret_of_sea(setting):
    assert ratio(setting, 10_000, 2) < 1 / 4
    assert ratio(setting, 200, 30) < 1


@pytest.mark.parametrize("setting", UNTUNED[2:], ids=lambda setting: setting.name)
def test_it_beats_sea_in_games_that_it_was_not_tuned_on(setting):
    assert ratio(setting, 10_000, 2) < 2 / 3


def test_it_beats_sea_against_the_flexible_automata_of_axelrod():
    classic, *others = axelrod_settings(np.random.default_rng(11), outside("axelrod/automata.json"))
    assert ratio(classic, 10_000, 10) < 1 / 6
    assert ratio(replace(classic, experts=classic.experts[::-1]), 10_000, 10) < 1 / 6
    for setting in (others[1], others[4], others[5]):
        assert ratio(setting, 10_000, 4) < 1 / 4
    for setting in (classic, *others):
        assert ratio(setting, 200, 20) < 1


def test_the_order_of_experts_does_not_matter():
    panel = ["always-cooperate", "tit-for-tat", "always-defect", "win-stay-lose-shift", "grudger"]
    forward, backward = (
        Duel({"kind": "sea_plus", "experts": order}, "tit-for-tat", turns=60, repetitions=4000)
        for order in (panel, panel[::-1])
    )
    assert forward.per_turn.mean(0) == pytest.approx(backward.per_turn.mean(0), abs=0.02)
    difference = forward.books.turns_followed - backward.books.turns_followed[::-1]
    assert np.abs(difference).max() / (60 * 4000) < 0.025


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9), (1, -50)])
def test_the_units_of_payoffs_do_not_matter(scale, offset):
    def earned(scale, offset):
        game = variant("prisoners-dilemma", scale, offset)
        duel = Duel({"kind": "sea_plus"}, "tit-for-tat", game, noise=0.02, repetitions=500)
        return (duel.per_turn[:, 0].mean() - offset) / scale

    assert earned(scale, offset) == pytest.approx(earned(1, 0), abs=0.02)


def test_the_worst_expert_is_tried_for_ever_in_runs_that_grow():
    duel = Duel({"kind": "sea_plus"}, "cycler-cccd", turns=10**6)
    trace = duel.trace([0, 1000, 30_000, 10**6 - 1])
    turns, phases = (np.diff(trace[name][:, 0]) for name in "SN")
    assert phases.min() > 0
    early, middle, late = turns / phases
    assert early < middle < late
    assert duel.moves()[0].count("C") < 0.002 * 10**6


def test_it_finds_an_expert_that_pays_only_after_a_long_run():
    states = {
        str(run): {"play": "DC"[run == 40], "next": {"C": str(min(run + 1, 40)), "D": "0"}}
        for run in range(41)
    }
    opponent = {"kind": "automaton", "start": "0", "states": states}
    duel = Duel({"kind": "sea_plus"}, opponent, turns=100_000, repetitions=5)
    assert duel.per_turn[:, 0].min() > 2.7


@pytest.mark.parametrize(
    ("game", "opening"),
    [("prisoners-dilemma", "C"), ("stag-hunt", "Stag"), ("chicken", "Swerve")],
)
def test_it_opens_with_the_advice_that_is_best_for_both_sides(game, opening):
    for seed in range(5):
        assert Duel({"kind": "sea_plus"}, "random", game, seed=seed).actions()[0] == opening


@pytest.mark.parametrize("wait", [7, 20, 50])
def test_a_safe_payoff_near_the_best_does_not_cut_its_trials_short(wait):
    states = {
        str(run): {"play": "DC"[run == wait], "next": {"C": str(min(run + 1, wait)), "D": "0"}}
        for run in range(wait + 1)
    }
    opponent = {"kind": "automaton", "start": "0", "states": states}
    duel = Duel({"kind": "sea_plus"}, opponent, variant("stag-hunt"), turns=20 * wait**2)
    assert duel.per_turn[0, 0] > 3.75


def test_the_planner_beats_every_expert_but_plays_only_what_one_advises():
    panel = [named(action, "constant", play=action) for action in "RP"]
    cycle = {"kind": "cycle", "play": ["R", "P", "S"]}
    duel = Duel({"kind": "sea_plus", "experts": panel}, cycle, "rock-paper-scissors", turns=6000)
    assert set(duel.actions()) == {"R", "P"}
    assert duel.per_turn[0, 0] == pytest.approx(2 / 3, abs=0.04)
    assert duel.trace([5999])["planner_S"][0, 0] > 5500
