"""Long-run averages of Markov chains by removing states (Grassmann, Taksar and Heyman).

Nothing is ever subtracted, so the answer is right however slowly the chain mixes. A state has a
duration, the rewards collected over it, and flows to other states; scaling all three by the same
factor changes nothing. Removing a state hands its share of each to the states that lead to it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Wide = NDArray[np.longdouble]

# Leaving a 300-state counter can have a chance of 1e-600, hence the wide floats. The floor keeps
# a product of two flows above zero, and so keeps each class connected.
_FLOOR = np.sqrt(np.finfo(np.longdouble).tiny)
_MOST_NEW_FLOWS = 200
_MOST_FILL = 1.5
_LEAST_PROGRESS = 0.02


@dataclass(frozen=True)
class Reduced:
    states: NDArray[np.intp]  # those of the original chain that are left
    flows: "sparse.csr_array[np.longdouble]"
    totals: Wide  # a row per state: its duration, then its rewards


def between_states(flows: "sparse.csr_array[np.longdouble]") -> "sparse.csr_array[np.longdouble]":
    """The flows without self-loops."""
    return sparse.csr_array(flows - sparse.diags_array(flows.diagonal()))


def reduce_sparse(chain: sparse.csr_array, rewards: Wide) -> Reduced:
    """Remove the states that cost little fill, which is all but one of a cycle or a ladder."""
    flows = between_states(chain.astype(np.longdouble))
    totals = np.column_stack([np.ones(len(rewards), np.longdouble), rewards])
    states = np.arange(len(rewards))
    random = np.random.default_rng(0)
    most_flows = _MOST_FILL * flows.nnz
    while 0 < flows.nnz <= most_flows:
        leaving = _cheap_and_apart(flows, random)
        if leaving.sum() < _LEAST_PROGRESS * np.count_nonzero(np.diff(flows.indptr)):
            break
        exits, staying = flows[leaving], flows[~leaving]
        visits = staying[:, leaving] @ sparse.diags_array(1 / exits.sum(axis=1))
        detours = sparse.csr_array(visits @ exits[:, ~leaving])
        flows = between_states(staying[:, ~leaving] + detours)
        totals = totals[~leaving] + visits @ totals[leaving]
        states = states[~leaving]
        scale = totals[:, 0] + flows.sum(axis=1)
        totals /= scale[:, None]
        flows.data = np.maximum(flows.data / np.repeat(scale, np.diff(flows.indptr)), _FLOOR)
    return Reduced(states, flows, totals)


def reduce_dense(flows: Wide, totals: Wide) -> Wide:
    """The average rewards of one class, by removing every state but the first."""
    kept = totals.shape[1]
    table = np.hstack([totals, flows])
    for last in range(len(flows) - 1, 0, -1):
        row = table[last, : kept + last]
        sources = np.flatnonzero(table[:last, kept + last])
        visits = table[sources, kept + last] / row[kept:].sum()
        merged = table[sources, : kept + last] + np.outer(visits, row)
        linked = merged[:, kept:] > 0
        merged /= merged[:, :1].copy()
        np.maximum(merged[:, kept:], _FLOOR, out=merged[:, kept:], where=linked)
        table[sources, : kept + last] = merged
    averages: Wide = table[0, 1:kept] / table[0, 0]
    return averages


def _cheap_and_apart(
    flows: "sparse.csr_array[np.longdouble]", random: np.random.Generator
) -> NDArray[np.bool_]:
    """States that add few flows when removed. No two are neighbours, so all can go at once."""
    outgoing = np.diff(flows.indptr).astype(np.int64)
    incoming = np.bincount(flows.indices, minlength=len(outgoing))
    growth = incoming * outgoing - incoming - outgoing
    chosen: NDArray[np.bool_] = (outgoing > 0) & (growth <= _MOST_NEW_FLOWS)
    rank = growth + random.random(len(growth))
    tails, heads = flows.tocoo().coords
    chosen[np.where(rank[tails] > rank[heads], tails, heads)] = False
    return chosen
