"""Automata for the analysis tests, built without the engine."""

from itertools import product

import numpy as np
from scipy import sparse

from app.engine.strategies.machine import Machine

DILEMMA = np.array([[[3, 3], [0, 5]], [[5, 0], [1, 1]]], float)
C, D = [1, 0], [0, 1]


def machine(play, targets):
    """Starts in state 0 and moves to `targets[state][own][theirs]`."""
    play, targets = np.array(play, float), np.ravel(targets)
    rows = np.arange(len(targets))
    moves = sparse.csr_array((np.ones(len(rows)), (rows, targets)), (len(rows), len(play)))
    return Machine(np.eye(1, len(play))[0], play, moves)


def reactive(play, targets):
    """Moves to `targets[state][theirs]`, whatever it played itself."""
    return machine(play, [[row, row] for row in targets])


def from_definition(definition):
    """For the Prisoner's Dilemma."""

    def chances(choice, names):
        mix = {choice: 1} if isinstance(choice, str) else choice
        return np.array([mix.get(name, 0) for name in names], float)

    states = definition["states"]
    moves = [
        chances(next_.get(f"{own},{theirs}") or next_.get(theirs) or next_["*"], states)
        for next_ in (state["next"] for state in states.values())
        for own, theirs in product("CD", repeat=2)
    ]
    play = np.array([chances(state["play"], "CD") for state in states.values()])
    return Machine(chances(definition["start"], states), play, sparse.csr_array(np.array(moves)))


def random_machine(random, states, own=2, other=2):
    """Deterministic, and for many states an expander."""
    play = np.eye(own)[random.integers(own, size=states)]
    return machine(play, random.integers(states, size=(states, own, other)))


def mixed_machine(random, states, own, other):
    """Random in its start, its play and its moves, with many zeros."""

    def distributions(rows, columns):
        weights = random.random((rows, columns)) * (random.random((rows, columns)) < 0.12)
        weights[np.arange(rows), random.integers(columns, size=rows)] += 0.5
        return weights / weights.sum(axis=1, keepdims=True)

    moves = sparse.csr_array(distributions(states * own * other, states))
    return Machine(distributions(1, states)[0], distributions(states, own), moves)


def cycle(play):
    return reactive(play, [[(state + 1) % len(play)] * 2 for state in range(len(play))])


def counter(play):
    """Steps down when the opponent cooperates, and up when it defects."""
    top = len(play) - 1
    return reactive(play, [[max(state - 1, 0), min(state + 1, top)] for state in range(top + 1)])


def patient(patience, amends):
    """Defects after `patience` defections in a row, until `amends` cooperations in a row."""
    waiting = [[0, waited + 1] for waited in range(patience)]
    sulking = [[(patience + made + 1) % (patience + amends), patience] for made in range(amends)]
    return reactive([C] * patience + [D] * amends, waiting + sulking)


def with_noise(play, noise):
    return play * (1 - noise) + (1 - play) * noise / (play.shape[-1] - 1)


COOPERATOR, DEFECTOR, COIN = cycle([C]), cycle([D]), cycle([[0.5, 0.5]])
TIT_FOR_TAT = reactive([C, D], [[0, 1], [0, 1]])
GRUDGER = reactive([C, D], [[0, 1], [1, 1]])
TIT_FOR_TWO_TATS = reactive([C, C, D], [[0, 1], [0, 2], [0, 2]])
