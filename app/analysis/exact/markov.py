"""Where a Markov chain goes in the end, and what it earns there."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from app.analysis.exact import ordering, poisson, state_reduction
from app.analysis.exact.budget import Budget
from app.analysis.exact.state_reduction import Indices
from app.engine.kernels import Floats
from app.limits import Limit
from app.pacing import pause

# A chain holds its chances times this, so that the product of two tiny ones does not underflow.
CERTAIN = 2.0**1022

_STATES = Limit(state_reduction.MOST_STATES, "pairs of states to solve for: use smaller automata")
_FLOWS = Limit(2_000_000, "moves between pairs of states to solve for: use smaller automata")
_MOST_DENSE_WORK = 700**3 // 3
_ALWAYS_DENSE = 100
_ACCEPTABLE_ABSORPTION_ERROR = 1e-6


@dataclass(frozen=True)
class Classes:
    """A chain's recurrent classes."""

    of_state: Indices  # −1 for a transient state
    means: Floats  # a row of average rewards per class
    errors: Floats  # how far each column of means may be off, beyond rounding


def reachable(graph: sparse.csr_array, starts: NDArray[np.bool_]) -> Indices:
    """In order, the states that can follow any of the starts."""
    size = len(starts)
    # The search sets out from one more state, which leads to them all. It reads no weights.
    heads = np.concatenate([graph.indices, np.flatnonzero(starts)], dtype=np.int32)
    first_heads = np.concatenate([graph.indptr, [len(heads)]], dtype=np.int32)
    ones = np.broadcast_to(1.0, len(heads))
    entered = sparse.csr_array((ones, heads, first_heads), (size + 1, size + 1))
    pause()
    found = csgraph.breadth_first_order(entered, size, return_predecessors=False)
    pause()
    return np.sort(found[1:])


def within(rows: sparse.csr_array, states: Indices) -> sparse.csr_array:
    """Rows that lead only to these states, with a column for each."""
    place = np.zeros(rows.shape[1], np.int32)
    place[states] = np.arange(len(states))
    shape = rows.shape[0], len(states)
    return sparse.csr_array((rows.data, place[rows.indices], rows.indptr), shape)


def recurrent_classes(
    chain: sparse.csr_array, rewards: Floats, groupings: Sequence[Indices], budget: Budget
) -> Classes:
    of_state = _class_of_state(chain)
    recurrent = np.flatnonzero(of_state >= 0).astype(np.int32)
    sizes = np.bincount(of_state[recurrent])
    means, errors = np.empty((len(sizes), rewards.shape[1])), np.zeros(rewards.shape[1])
    means[of_state[recurrent]] = rewards[recurrent]  # right for a class of one state
    inside = recurrent[(sizes > 1)[of_state[recurrent]]]
    if len(inside):
        _check_size(chain, inside)
        # Sums of rewards round less without the part that all have in common.
        common = np.clip(0, rewards.min(axis=0), rewards.max(axis=0))
        means[sizes > 1], errors = _class_means(
            _part(chain, inside),
            np.column_stack([np.ones(len(inside)), rewards[inside] - common]),
            (np.cumsum(sizes > 1, dtype=np.int32) - 1)[of_state[inside]],
            [groups[inside] for groups in groupings],
            budget,
        )
        means[sizes > 1] += common
    return Classes(of_state, means, errors)


def _class_of_state(chain: sparse.csr_array) -> Indices:
    count, component = csgraph.connected_components(chain, connection="strong")
    pause()
    tails = np.repeat(component, np.diff(chain.indptr))
    closed = np.ones(count, bool)
    closed[tails[tails != component[chain.indices]]] = False
    pause()
    return np.where(closed, np.cumsum(closed, dtype=np.int32) - 1, -1)[component]


def limit_from(
    chain: sparse.csr_array,
    start: Floats,
    classes: Classes,
    groupings: Sequence[Indices],
    budget: Budget,
) -> Floats:
    """The Cesàro limit of the rewards: each class's mean, by the chance of ending there."""
    visited = reachable(chain, start > 0)
    recurrent = classes.of_state[visited] >= 0
    passing, ends = visited[~recurrent], visited[recurrent]
    means = classes.means[classes.of_state[ends]]
    least, spread = means.min(axis=0), np.ptp(means, axis=0)
    if (spread <= classes.errors).all():
        return np.array(means[0])
    if not len(passing):
        return np.asarray(start[ends] @ means / start.sum())

    # Start again on reaching a class. That chain is irreducible, and its visits to the classes are
    # in proportion to the chances wanted. The restart is one more state, the last.
    _check_size(chain, passing)
    states = np.concatenate([passing, ends])
    renewal = sparse.block_array(
        [
            [within(chain[passing], states), None],
            [None, sparse.csr_array(np.full((len(ends), 1), CERTAIN))],
            [sparse.csr_array(start[states][None] * CERTAIN), None],
        ],
        format="csr",
    )
    totals = np.zeros((len(states) + 1, 1 + len(least)))
    totals[len(passing) : -1, 0] = 1
    totals[len(passing) : -1, 1:] = means - least
    arrived = np.full(len(ends) + 1, -1, np.int32)
    found, _ = _class_means(
        renewal,
        totals,
        np.zeros(len(totals), np.int32),
        [np.append(groups[passing], arrived) for groups in groupings],
        budget,
    )
    return np.asarray(least + found[0])


def _check_size(chain: sparse.csr_array, states: Indices) -> None:
    _STATES.check(len(states))
    _FLOWS.check(np.diff(chain.indptr)[states].sum())


def _part(chain: sparse.csr_array, states: Indices) -> sparse.csr_array:
    """The chain on states that it never leaves."""
    return chain if len(states) == chain.shape[0] else within(chain[states], states)


def _class_means(
    chain: sparse.csr_array,
    totals: Floats,
    labels: Indices,
    groupings: Sequence[Indices],
    budget: Budget,
) -> tuple[Floats, Floats]:
    """Rewards over durations, with no transient states: exactly if that is cheap, else iteratively.

    A row of `totals` has a state's duration, and then its rewards.
    """
    cheap, left, links = ordering.cheap_first(chain, budget)
    sizes = np.bincount(labels[left])
    by_size = np.argsort(sizes, kind="stable")
    work = sizes[by_size].astype(float) ** 3 / 3
    dense = (np.cumsum(work) <= _MOST_DENSE_WORK) | (sizes[by_size] < _ALWAYS_DENSE)
    budget.spend(work[dense].sum())

    means, errors = np.empty((len(sizes), totals.shape[1] - 1)), np.zeros(totals.shape[1] - 1)
    unsolved = np.ones(len(sizes), bool)
    for label in by_size[~dense]:
        whole = np.flatnonzero(labels == label).astype(np.int32)
        part = _part(chain, whole), totals[whole], [groups[whole] for groups in groupings]
        if found := _iterated(*part, budget):
            means[label], errors, unsolved[label] = found[0], np.maximum(errors, found[1]), False
        else:
            members = np.flatnonzero(labels[left] == label)
            left[members] = left[members[ordering.by_cuts(links[members][:, members], budget)]]

    order = np.concatenate([cheap, left])
    order = order[unsolved[labels[order]]]
    order = order[np.argsort(labels[order], kind="stable")]
    means[unsolved] = state_reduction.averages(chain, totals, order)
    return means, errors


def _iterated(
    chain: sparse.csr_array, totals: Floats, groupings: Sequence[Indices], budget: Budget
) -> tuple[Floats, Floats] | None:
    found = poisson.averages(chain, CERTAIN, totals, groupings, budget)
    if found is None:
        return None
    rates, errors = found
    scales = np.abs(totals).max(axis=0)
    if not (rates[0] > 0 and (errors <= _ACCEPTABLE_ABSORPTION_ERROR * rates[0] * scales).all()):
        return None
    return rates[1:] / rates[0], errors[1:] / rates[0]
