"""Where a Markov chain goes in the end, and what it earns there."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from app.analysis.exact import ordering, poisson, state_reduction
from app.analysis.exact.budget import Budget
from app.analysis.exact.graphs import Indices, class_of_state, reachable, within
from app.engine.kernels import Floats
from app.errors import InvalidError
from app.pacing import pause

# A chain holds its chances times this, so that the product of two tiny ones does not underflow.
CERTAIN = 2.0**1022

_BYTES_A_STATE = 110
_BYTES_A_FLOW = 60
_MOST_DENSE_WORK = 700**3 // 3
_ALWAYS_DENSE = 100
_ACCEPTABLE_ABSORPTION_ERROR = 1e-6


@dataclass(frozen=True)
class Classes:
    """A chain's recurrent classes."""

    of_state: Indices  # −1 for a transient state
    means: Floats  # a row of average rewards per class
    errors: Floats  # how far each column of means may be off, beyond rounding


def recurrent_classes(
    chain: sparse.csr_array, rewards: Floats, groupings: Sequence[Indices], budget: Budget
) -> Classes:
    of_state = class_of_state(chain)
    recurrent = np.flatnonzero(of_state >= 0).astype(np.int32)
    sizes = np.bincount(of_state[recurrent])
    means, errors = np.empty((len(sizes), rewards.shape[1])), np.zeros(rewards.shape[1])
    means[of_state[recurrent]] = rewards[recurrent]  # right for a class of one state
    inside = recurrent[(sizes > 1)[of_state[recurrent]]]
    if len(inside):
        _check_size(chain, inside, budget)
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
    means = classes.means[classes.of_state[visited[recurrent]]]
    if (np.ptp(means, axis=0) <= classes.errors).all():
        return np.array(means[0])
    if recurrent.all():
        return np.asarray(start[visited] @ means / start.sum())

    # Start again on reaching a class. That chain is irreducible, and its visits to the classes are
    # in proportion to the chances wanted. The restart is one more state, the last.
    _check_size(chain, visited, budget)
    passing = visited[~recurrent]
    entered = start > 0
    entered[chain[passing].indices] = True
    ends = visited[recurrent & entered[visited]]
    means = classes.means[classes.of_state[ends]]
    least = means.min(axis=0)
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
    pause()
    arrived = np.full(len(ends) + 1, -1, np.int32)
    found, _ = _class_means(
        renewal,
        totals,
        np.zeros(len(totals), np.int32),
        [np.append(groups[passing], arrived) for groups in groupings],
        budget,
    )
    return np.asarray(least + found[0])


def _check_size(chain: sparse.csr_array, states: Indices, budget: Budget) -> None:
    flows = int(np.diff(chain.indptr)[states].sum())
    needed = _BYTES_A_STATE * len(states) + _BYTES_A_FLOW * flows
    if len(states) > state_reduction.MOST_STATES or needed > budget.room:
        raise InvalidError(
            f"these automata make {flows:,} moves among {len(states):,} pairs of states, more "
            "than an analysis has the memory to solve for: use smaller ones"
        )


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
    pause()
    cheap, left, links = ordering.cheap_first(chain, budget)
    sizes = np.bincount(labels[left])
    by_size = np.argsort(sizes, kind="stable")
    work = sizes[by_size].astype(float) ** 3 / 3
    dense = (np.cumsum(work) <= _MOST_DENSE_WORK) | (sizes[by_size] < _ALWAYS_DENSE)
    budget.foresee(work[dense].sum())

    means, errors = np.empty((len(sizes), totals.shape[1] - 1)), np.zeros(totals.shape[1] - 1)
    room = state_reduction.most_entries(chain, budget)
    unsolved = np.ones(len(sizes), bool)
    for label in by_size[~dense]:
        whole = np.flatnonzero(labels == label).astype(np.int32)
        part = _part(chain, whole), totals[whole], [groups[whole] for groups in groupings]
        if found := _iterated(*part, budget):
            means[label], errors, unsolved[label] = found[0], np.maximum(errors, found[1]), False
        else:
            members = np.flatnonzero(labels[left] == label)
            order = ordering.by_cuts(links[members][:, members], room, budget)
            left[members] = left[members[order]]

    pause()
    order = np.concatenate([cheap, left])
    order = order[unsolved[labels[order]]]
    order = order[np.argsort(labels[order], kind="stable")]
    pause()
    means[unsolved] = state_reduction.averages(chain, totals, order, budget)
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
