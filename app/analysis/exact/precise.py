"""A turn of backward induction in twice a double's precision, the same on every platform.

A number is the unrounded sum of a high double and a low one.
"""

from typing import NamedTuple, TypeVar

import numpy as np
from numba.extending import register_jitable
from scipy import sparse

from app.analysis.exact.compiled import compiled
from app.analysis.exact.graphs import Indices
from app.engine.kernels import Floats

Number = TypeVar("Number", float, Floats)


class Precise(NamedTuple):
    high: Floats
    low: Floats

    def plus(self, factor: float, other: "Precise") -> "Precise":
        """This, and `factor` times the other."""
        return Precise(*_plus_product(self, (factor, 0.0), other))

    def beyond(self, other: "Precise") -> Floats:
        """The difference, rounded."""
        return (self.high - other.high) + (self.low - other.low)


def normalised(weights: sparse.csr_array) -> Precise:
    """The entries, as chances whose sum in each row is 1 at this precision."""
    firsts, counts = weights.indptr[:-1], np.diff(weights.indptr)
    chances = weights.data / np.repeat(np.add.reduceat(weights.data, firsts), counts)
    coarse = (chances + 2) - 2  # multiples of 2⁻⁵¹, whose sums are exact
    missing = (1 - np.add.reduceat(coarse, firsts)) - np.add.reduceat(chances - coarse, firsts)
    return Precise(chances, chances * np.repeat(missing, counts))


@register_jitable  # type: ignore[untyped-decorator]
def _halves(number: Number) -> tuple[Number, Number]:
    """Two parts of 26 bits, so that a product of parts is exact (Veltkamp)."""
    scaled = number * (2.0**27 + 1)
    upper = scaled - (scaled - number)
    return upper, number - upper


@register_jitable  # type: ignore[untyped-decorator]
def _plus_product(
    total: tuple[Number, Number], factor: tuple[float, float], other: tuple[Number, Number]
) -> tuple[Number, Number]:
    """Dekker's product and Knuth's sum, which each recover what rounding took."""
    product = factor[0] * other[0]
    (a, b), (c, d) = _halves(factor[0]), _halves(other[0])
    low = (((a * c - product) + a * d) + b * c) + b * d
    high = total[0] + product
    added = high - total[0]
    low += (total[0] - (high - added)) + (product - added)
    return high, total[1] + (low + (factor[0] * other[1] + factor[1] * other[0]))


@compiled
def step_back(
    moves: tuple[Indices, Indices, Floats, Floats],
    rewards: Floats,
    slips: tuple[tuple[float, float], tuple[float, float]],
    values: tuple[Floats, Floats],
    shortfall: Floats,
) -> tuple[Floats, Floats]:
    """Each state's value with one more turn to go. Fills in what each action loses to the best.

    `moves` has a row for each state and action. `slips` has the chance that an action is played
    as meant, and the chance that it becomes any one other.
    """
    firsts, targets, chance_high, chance_low = moves
    states, actions = rewards.shape
    best_high, best_low = np.empty(states), np.empty(states)
    high, low = np.empty(actions), np.empty(actions)
    for state in range(states):
        for action in range(actions):
            row, worth = state * actions + action, (rewards[state, action], 0.0)
            for move in range(firsts[row], firsts[row + 1]):
                after = values[0][targets[move]], values[1][targets[move]]
                worth = _plus_product(worth, (chance_high[move], chance_low[move]), after)
            high[action], low[action] = worth
        if slips[1][0]:
            slipped = 0.0, 0.0
            for action in range(actions):
                slipped = _plus_product(slipped, slips[1], (high[action], low[action]))
            for action in range(actions):
                own = high[action], low[action]
                others = _plus_product(slipped, (-slips[1][0], -slips[1][1]), own)
                high[action], low[action] = _plus_product(others, slips[0], own)
        best = 0
        for action in range(actions):
            if (high[action] - high[best]) + (low[action] - low[best]) > 0:
                best = action
        for action in range(actions):
            shortfall[state, action] = (high[best] - high[action]) + (low[best] - low[action])
        best_high[state] = high[best] + low[best]
        best_low[state] = (high[best] - best_high[state]) + low[best]
    return best_high, best_low
