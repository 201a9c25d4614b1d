import json
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from app.analysis.exact import budget, markov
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
    patient,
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


@pytest.mark.parametrize("noise", [0.01, 1e-30, 1e-300])
def test_two_wells_that_are_all_but_never_left(noise):
    wells = counter([C] * 300 + [D] * 300)
    # By symmetry each well has half the time, and in it tit-for-tat echoes the other's slips.
    echo = with_noise(with_noise(np.eye(2), noise), noise)
    expected = np.einsum("wa,wb,abk->k", echo, with_noise(np.eye(2), noise), DILEMMA) / 2
    assert long_run(DILEMMA, TIT_FOR_TAT, wells, noise).payoffs == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("kind", "unkind", "payoff"), [(301, 300, 3), (300, 301, 1)])
def test_the_deeper_of_two_wells_has_all_the_time(kind, unkind, payoff):
    wells = counter([C] * kind + [D] * unkind)
    assert long_run(DILEMMA, TIT_FOR_TAT, wells, 1e-200).payoffs == pytest.approx([payoff] * 2)


def in_fractions(player, opponent, noise):
    """The player's payoff in an irreducible chain, by Gauss-Jordan on the balance equations."""
    pairs = list(product(range(len(player.start)), range(len(opponent.start))))
    p, q = (with_noise(side.play.astype(int), Fraction(noise)) for side in (player, opponent))
    mine, theirs = (side.moves.indices.reshape(-1, 2, 2) for side in (player, opponent))
    rows = -np.eye(len(pairs), len(pairs) + 1, dtype=object)
    for (s, t), a, b in product(pairs, range(2), range(2)):
        rows[pairs.index((mine[s, a, b], theirs[t, b, a])), pairs.index((s, t))] += (
            p[s, a] * q[t, b]
        )
    rows[-1] = Fraction(1)
    for pivot in range(len(pairs)):
        row = rows[pivot] / rows[pivot, pivot]
        rows -= np.outer(rows[:, pivot], row)
        rows[pivot] = row
    rewards = p @ DILEMMA[..., 0].astype(int) @ q.T
    return float(rows[:, -1] @ rewards.ravel())


@pytest.mark.parametrize("noise", [2**-10, 2**-100, 2**-600, 2**-1000])
@pytest.mark.parametrize(
    ("player", "opponent"),
    [
        (counter([C, C, D]), counter([C, D, D])),
        (counter([D, C, D]), counter([C, D, C])),
        # It changes its mind only when both slip at once, which no double is small enough for.
        (machine([C, D], [[[0, 0], [0, 1]], [[1, 0], [1, 1]]]), COOPERATOR),
    ],
)
def test_slight_noise_agrees_with_exact_fractions(player, opponent, noise):
    expected = in_fractions(player, opponent, noise)
    assert long_run(DILEMMA, player, opponent, noise).payoffs[0] == pytest.approx(expected, 1e-14)


def test_the_odds_between_two_traps_that_take_1e900_turns_to_reach():
    # After three slips in a row it tosses a biased coin, to cooperate or to defect for ever.
    steps = [[0, 1], [0, 2], [0, 3], [4, 5], [4, 4], [5, 5]]
    traps = reactive([C] * 5 + [D], steps)
    moves = traps.moves.tolil()
    moves[12:16] = [[0, 0, 0, 0, 0.25, 0.75]] * 4
    result = long_run(DILEMMA, COOPERATOR, replace(traps, moves=moves.tocsr()), 1e-300)
    assert result.payoffs == pytest.approx([0.25 * 3, 0.25 * 3 + 0.75 * 5], abs=1e-14)


def test_a_chance_that_cannot_be_held_is_refused():
    with pytest.raises(InvalidError, match="a chance below 1e-615"):
        long_run(DILEMMA, TIT_FOR_TAT, TIT_FOR_TAT, 1e-320)


def test_classes_that_are_entered_at_only_some_of_their_states(monkeypatch):
    monkeypatch.setattr(markov, "_MOST_DENSE_WORK", 0)
    monkeypatch.setattr(markov, "_ALWAYS_DENSE", 0)
    steps = [[0, 0], *([state - 1, state + 1] for state in range(1, 10)), [10, 10]]
    ruin = replace(reactive([C] * 10 + [D], steps), start=np.eye(11)[3])
    result = long_run(DILEMMA, cycle([[0.5, 0.5]] * 4), ruin)
    assert result.payoffs[0] == pytest.approx(0.7 * 4 + 0.3 * 0.5, abs=1e-9)


def test_two_counters_that_hold_each_other_in_two_wells():
    wells = counter([C] * 60 + [D] * 60)
    play = with_noise(np.eye(2), 0.05)
    expected = np.einsum("wa,wb,abk->k", play, play, DILEMMA) / 2
    assert long_run(DILEMMA, wells, wells, 0.05).payoffs == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: cycle([C] * 50_000), "transitions in an analysis"),
        (lambda: patient(1000, 5), "1,010,025 pairs of states, more than an analysis has"),
    ],
)
def test_automata_that_are_too_large_are_refused_before_any_solving(build, cause, monkeypatch):
    monkeypatch.delattr(markov, "_class_means")
    large = build()
    with pytest.raises(InvalidError, match=cause):
        long_run(DILEMMA, large, large, 0.05)


@pytest.mark.parametrize(("limit", "most"), [("_MOST_WORK", 1e6), ("_MOST_BYTES", 500_000)])
def test_a_chain_that_outgrows_the_budget_is_refused(limit, most, monkeypatch):
    monkeypatch.setattr(budget, limit, most)
    wells = counter([C] * 15 + [D] * 15)
    with pytest.raises(InvalidError, match="too many pairs of states, or too slowly"):
        long_run(DILEMMA, wells, wells, 0.05)
