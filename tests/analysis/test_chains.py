import json
from dataclasses import replace

import numpy as np
import pytest

from app.analysis.exact import markov
from app.analysis.exact.chains import long_run
from app.errors import InvalidError
from tests.analysis.machines import (
    COIN,
    COOPERATOR,
    DEFECTOR,
    DILEMMA,
    GRUDGER,
    TIT_FOR_TAT,
    C,
    D,
    counter,
    cycle,
    from_definition,
    machine,
    mixed_machine,
    random_machine,
    reactive,
    with_noise,
)
from tests.outside_data import outside


@pytest.mark.parametrize(
    ("player", "opponent", "noise", "payoffs", "means"),
    [
        (COOPERATOR, TIT_FOR_TAT, 0, [3, 3], (3, 3)),
        (DEFECTOR, TIT_FOR_TAT, 0, [1, 1], (1, 1)),
        (COOPERATOR, GRUDGER, 0, [3, 3], (0, 3)),
        (TIT_FOR_TAT, TIT_FOR_TAT, 0, [3, 3], (1, 3)),
        (TIT_FOR_TAT, TIT_FOR_TAT, 0.05, [2.25, 2.25], (2.25, 2.25)),
        (TIT_FOR_TAT, TIT_FOR_TAT, 1e-30, [2.25, 2.25], (2.25, 2.25)),
        (cycle([C, D]), TIT_FOR_TAT, 0, [2.5, 2.5], (2.5, 2.5)),
        (COOPERATOR, COOPERATOR, 1, [1, 1], (1, 1)),
    ],
)
def test_known_pairs(player, opponent, noise, payoffs, means):
    result = long_run(DILEMMA, player, opponent, noise)
    assert result.payoffs == pytest.approx(payoffs, abs=1e-12)
    assert (result.least_mean, result.greatest_mean) == pytest.approx(means)
    assert result.flexible == (means[0] == means[1])


def test_press_and_dysons_extortioner():
    play = [[p, 1 - p] for p in (11 / 13, 1 / 2, 7 / 26, 0)]
    extortioner = machine(play, [[[0, 1], [2, 3]]] * 4)
    assert long_run(DILEMMA, extortioner, COOPERATOR).payoffs == pytest.approx([41 / 11, 21 / 11])


def test_which_of_axelrods_automata_are_flexible():
    definitions = json.loads(outside("axelrod/automata.json").read_text())
    automata = {name: from_definition(definition) for name, definition in definitions.items()}
    experts = [
        "Cooperator",
        "Defector",
        "TitForTat",
        "WinStayLoseShift",
        "Alternator",
        "TitFor2Tats",
    ]
    inflexible = {
        name
        for name, opponent in automata.items()
        if not all(long_run(DILEMMA, automata[e], opponent, 0.02).flexible for e in experts)
    }
    assert inflexible == {"GradualKiller", "Handshake", "HardProber", "Prober", "Prober3"}


def by_squaring(payoffs, player, opponent, noise):
    m, n, _ = payoffs.shape
    p, q = with_noise(player.play, noise), with_noise(opponent.play, noise)
    mine = player.moves.toarray().reshape(len(p), m, n, -1)
    theirs = opponent.moves.toarray().reshape(len(q), n, m, -1)
    chain = np.einsum("sa,tb,sabu,tbav->stuv", p, q, mine, theirs).reshape(len(p) * len(q), -1)
    limit = (chain + np.eye(len(chain))) / 2  # the same Cesàro limit, without periods
    for _ in range(60):
        limit = limit @ limit
        limit /= limit.sum(axis=1, keepdims=True)
    rewards = np.einsum("sa,tb,abk->stk", p, q, payoffs).reshape(-1, 2)
    return np.kron(player.start, opponent.start) @ limit @ rewards


@pytest.mark.parametrize("seed", range(40))
def test_random_pairs_agree_with_matrix_powers(seed):
    random = np.random.default_rng(seed)
    payoffs, noise = random.normal(size=(2, 3, 2)), [0, 0, 0.1][seed % 3]
    build = [mixed_machine, random_machine][seed % 2]
    player, opponent = build(random, 5, 2, 3), build(random, 6, 3, 2)
    opponent = replace(opponent, start=random.dirichlet(np.ones(6)))
    expected = by_squaring(payoffs, player, opponent, noise)
    assert long_run(payoffs, player, opponent, noise).payoffs == pytest.approx(expected, abs=1e-12)


def with_traps(random, states):
    targets = random.integers(states - 2, size=(states, 2, 2))
    targets[-2], targets[-1], targets[1, 0], targets[2, 1] = (
        states - 2,
        states - 1,
        states - 2,
        states - 1,
    )
    return machine([*random_machine(random, states - 2).play, C, D], targets)


def random_counter(random, states):
    return counter(random_machine(random, states).play)


@pytest.mark.parametrize("noise", [0.2, 0.01])
@pytest.mark.parametrize("build", [random_machine, with_traps, random_counter])
def test_the_three_solvers_agree(build, noise, monkeypatch):
    random = np.random.default_rng(3)
    pair = build(random, 24), build(random, 25)
    expected = long_run(DILEMMA, *pair, noise).payoffs
    monkeypatch.setattr(markov, "_MOST_DENSE_WORK", 0)
    assert long_run(DILEMMA, *pair, noise).payoffs == pytest.approx(expected, abs=1e-9)
    monkeypatch.setattr(markov.poisson, "averages", lambda *_: None)
    assert long_run(DILEMMA, *pair, noise).payoffs == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("noise", [0.05, 1e-4])
def test_300_states_a_side_read_the_same_from_either_seat(noise):
    random = np.random.default_rng(0)
    one, other = random_machine(random, 300), random_machine(random, 300)
    result, mirrored = long_run(DILEMMA, one, other, noise), long_run(DILEMMA, other, one, noise)
    assert result.state_pairs > 70_000
    assert result.payoffs == pytest.approx(mirrored.payoffs[::-1], abs=1e-9)


def test_a_cycle_of_89_700_pairs():
    result = long_run(DILEMMA, cycle([C] * 100 + [D] * 200), cycle([C] * 23 + [D] * 276))
    expected = np.einsum("a,b,abk->k", [1 / 3, 2 / 3], [1 / 13, 12 / 13], DILEMMA)
    assert result.payoffs == pytest.approx(expected, abs=1e-12)


def test_a_slow_random_walk_and_its_absorption():
    assert long_run(DILEMMA, COIN, counter([C] * 1000 + [D] * 3000)).payoffs[0] == pytest.approx(
        (4 + 3 * 0.5) / 4, abs=1e-12
    )
    steps = [[0, 0], *([state - 1, state + 1] for state in range(1, 1000)), [1000, 1000]]
    ruin = replace(reactive([C] * 1000 + [D], steps), start=np.eye(1001)[300])
    assert long_run(DILEMMA, COIN, ruin).payoffs[0] == pytest.approx(0.7 * 4 + 0.3 * 0.5, abs=1e-12)


def test_two_wells_that_are_all_but_never_left():
    wells = counter([C] * 300 + [D] * 300)
    # By symmetry each well has half the time, and in it tit-for-tat echoes the other's slips.
    echo = with_noise(with_noise(np.eye(2), 0.01), 0.01)
    expected = np.einsum("wa,wb,abk->k", echo, with_noise(np.eye(2), 0.01), DILEMMA) / 2
    assert long_run(DILEMMA, TIT_FOR_TAT, wells, 0.01).payoffs == pytest.approx(expected, abs=1e-9)


def test_two_counters_that_hold_each_other_in_two_wells():
    wells = counter([C] * 60 + [D] * 60)
    play = with_noise(np.eye(2), 0.05)
    expected = np.einsum("wa,wb,abk->k", play, play, DILEMMA) / 2
    assert long_run(DILEMMA, wells, wells, 0.05).payoffs == pytest.approx(expected, abs=1e-12)


def test_too_many_transitions_are_refused():
    large = cycle([C] * 50_000)
    with pytest.raises(InvalidError, match="transitions in an analysis"):
        long_run(DILEMMA, large, large)
