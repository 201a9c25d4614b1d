"""The compiled engine against plain Python, on generated games and automata."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.playing import Duel

quick = settings(max_examples=60, derandomize=True, deadline=None)


def choices(names, mixed):
    sure = st.sampled_from(names)
    weights = st.lists(st.integers(1, 9), min_size=len(names), max_size=len(names))
    spread = weights.map(lambda w: {n: x / sum(w) for n, x in zip(names, w, strict=True)})
    return sure | spread if mixed else sure


@st.composite
def automata(draw, mine, theirs, mixed):
    names = [f"s{index}" for index in range(draw(st.integers(1, 4)))]
    keys = st.sampled_from([*theirs, *map(",".join, product(mine, theirs))])
    target = choices(names, mixed)
    states = {
        name: {
            "play": draw(choices(mine, mixed)),
            "next": draw(st.dictionaries(keys, target, max_size=4)) | {"*": draw(target)},
        }
        for name in names
    }
    return {"kind": "automaton", "start": draw(target), "states": states}


@st.composite
def duels(draw, mixed):
    rows, columns = (list(letters[: draw(st.integers(1, 4))]) for letters in ("abcd", "wxyz"))
    cell = st.lists(st.integers(-99, 99).map(lambda n: n / 10), min_size=2, max_size=2)
    payoffs = [[draw(cell) for _ in columns] for _ in rows]
    game = {"kind": "matrix", "actions": [rows, columns], "payoffs": payoffs}
    return draw(automata(rows, columns, mixed)), draw(automata(columns, rows, mixed)), game


def target(automaton, state, own, other):
    moves = automaton["states"][state]["next"]
    return moves.get(f"{own},{other}") or moves.get(other) or moves["*"]


def odds(choice):
    return {choice: 1.0} if isinstance(choice, str) else choice


def payoff(game, row, column):
    rows, columns = game["actions"]
    return np.array(game["payoffs"][rows.index(row)][columns.index(column)])


def expected_totals(player, opponent, game, noise, turns):
    def played(automaton, state, actions):
        intended = odds(automaton["states"][state]["play"])
        if len(actions) == 1:
            return intended.items()
        slip = noise / (len(actions) - 1)
        return [(a, (p := intended.get(a, 0)) * (1 - noise) + (1 - p) * slip) for a in actions]

    def pairs(one, other):
        return [((a, b), p * q) for (a, p), (b, q) in product(one, other)]

    totals, now = (
        np.zeros(2),
        dict(pairs(odds(player["start"]).items(), odds(opponent["start"]).items())),
    )
    for _ in range(turns):
        later = {}
        for (s, t), chance in now.items():
            sides = played(player, s, game["actions"][0]), played(opponent, t, game["actions"][1])
            for (a, b), p in pairs(*sides):
                totals += chance * p * payoff(game, a, b)
                targets = odds(target(player, s, a, b)), odds(target(opponent, t, b, a))
                for states, q in pairs(*(each.items() for each in targets)):
                    later[states] = later.get(states, 0) + chance * p * q
        now = later
    return totals


@quick
@given(duels(mixed=False))
def test_deterministic_automata_move_for_move(duel):
    player, opponent, game = duel
    s, t, moves = player["start"], opponent["start"], []
    for _ in range(30):
        a, b = player["states"][s]["play"], opponent["states"][t]["play"]
        s, t = target(player, s, a, b), target(opponent, t, b, a)
        moves.append((a, b))
    played = Duel(player, opponent, game, turns=30)
    assert list(zip(*played.moves(), strict=True)) == moves
    assert played.totals[0] == pytest.approx(sum(payoff(game, *move) for move in moves))


@quick
@given(duels(mixed=True), st.sampled_from([0, 0.1, 0.7]))
def test_random_automata_in_expectation(duel, noise):
    totals = Duel(*duel, noise=noise, turns=4, repetitions=20_000).totals
    error = np.abs(totals.mean(axis=0) - expected_totals(*duel, noise, turns=4))
    assert np.all(error <= 4.5 * totals.std(axis=0) / np.sqrt(len(totals)) + 1e-9)


@quick
@given(duels(mixed=True), st.integers(1, 70), st.sampled_from([None, "sea", "hedge"]))
def test_slicing_changes_nothing(duel, window, learner):
    player, opponent, game = duel
    if learner:
        player = {"kind": learner, "experts": ["random", {"name": "it", "definition": player}]}
    whole, sliced = (
        Duel(player, opponent, game, window=size, noise=0.1, turns=50, repetitions=3)
        for size in (None, window)
    )
    assert np.array_equal(whole.totals, sliced.totals)
    assert np.array_equal(*(each.results.scores(0).ledger for each in (whole, sliced)))
    assert whole.moves(2) == sliced.moves(2)
