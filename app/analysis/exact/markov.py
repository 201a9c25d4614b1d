"""Where a Markov chain goes in the end, and what it earns there."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from app.analysis.exact import poisson
from app.analysis.exact.dissection import reduce_by_cuts
from app.analysis.exact.state_reduction import Wide, reduce_dense, reduce_sparse
from app.engine.kernels import Floats
from app.errors import InvalidError

Indices = NDArray[np.intp]

_MOST_DENSE_WORK = 700**3
_ALWAYS_DENSE = 100
_ACCEPTABLE_ABSORPTION_ERROR = 1e-6


@dataclass(frozen=True)
class Classes:
    """A chain's recurrent classes."""

    of_state: Indices  # −1 for a transient state
    means: Floats  # a row of average rewards per class
    errors: Floats  # how far each column of means may be off, beyond rounding


def reachable(graph: sparse.csr_array, start: Floats) -> Indices:
    """In order, the states that can follow any state with a chance in `start`."""
    size = len(start)
    entered = sparse.vstack([graph, sparse.csr_array(start[None])], format="csr")
    entered = sparse.csr_array(
        (entered.data, entered.indices, entered.indptr), (size + 1, size + 1)
    )
    found = csgraph.breadth_first_order(entered, size, return_predecessors=False)
    return np.sort(found[1:]).astype(np.intp)


def recurrent_classes(
    chain: sparse.csr_array, rewards: Floats, groupings: Sequence[Indices]
) -> Classes:
    count, component = csgraph.connected_components(chain, connection="strong")
    tails, heads = (component[ends] for ends in chain.tocoo().coords)
    closed = np.ones(count, bool)
    closed[tails[tails != heads]] = False
    of_state = np.where(closed, np.cumsum(closed) - 1, -1)[component]
    inside = np.flatnonzero(of_state >= 0)
    means, errors = _class_means(
        chain[inside][:, inside],
        rewards[inside],
        of_state[inside],
        [groups[inside] for groups in groupings],
    )
    return Classes(of_state, means.astype(float), errors)


def limit_from(
    chain: sparse.csr_array, start: Floats, classes: Classes, groupings: Sequence[Indices]
) -> Floats:
    """The Cesàro limit of the rewards: each class's mean, by the chance of ending there."""
    visited = reachable(chain, start)
    recurrent = classes.of_state[visited] >= 0
    means = classes.means[classes.of_state[visited[recurrent]]]
    if (np.ptp(means, axis=0) <= classes.errors).all():
        return np.array(means[0])

    # Start again on reaching a class. That chain is irreducible, and its visits to the classes are
    # in proportion to the chances wanted. The restart is one more state, the last.
    ends = np.append(recurrent, False)
    moves = sparse.diags_array(1.0 - recurrent) @ chain[visited][:, visited]
    renewal = sparse.block_array(
        [
            [moves, sparse.csr_array(recurrent[:, None].astype(float))],
            [sparse.csr_array(start[visited][None]), None],
        ],
        format="csr",
    )
    renewal.eliminate_zeros()
    least, spread = means.min(axis=0), np.ptp(means, axis=0)
    marks = np.zeros((len(ends), 1 + len(least)))
    marks[ends, 0] = 1
    marks[ends, 1:] = (means - least) / np.where(spread > 0, spread, 1)
    rates, errors = _class_means(
        renewal,
        marks,
        np.zeros(len(ends), np.intp),
        [np.append(np.where(recurrent, -1, groups[visited]), -1) for groups in groupings],
    )
    if not errors.max() <= _ACCEPTABLE_ABSORPTION_ERROR * rates[0, 0]:
        raise _too_slow(len(visited))
    return np.array(least + spread * rates[0, 1:] / rates[0, 0], float)


def _class_means(
    chain: sparse.csr_array, rewards: Floats, labels: Indices, groupings: Sequence[Indices]
) -> tuple[Wide, Floats]:
    """For a chain without transient states: exactly where that is affordable, else iteratively."""
    reduced = reduce_sparse(chain, rewards.astype(np.longdouble))
    left = labels[reduced.states]
    sizes = np.bincount(left)
    means = np.zeros((len(sizes), rewards.shape[1]), np.longdouble)
    errors = np.zeros(rewards.shape[1])
    solved = sizes[left] == 1
    means[left[solved]] = reduced.totals[solved, 1:] / reduced.totals[solved, :1]

    work = 0
    for label in sorted(np.flatnonzero(sizes > 1), key=sizes.__getitem__):
        work += int(sizes[label]) ** 3
        members = np.flatnonzero(left == label)
        flows, totals = reduced.flows[members][:, members], reduced.totals[members]
        if work <= _MOST_DENSE_WORK or len(members) < _ALWAYS_DENSE:
            means[label] = reduce_dense(flows.toarray(), totals)
            continue
        whole = np.flatnonzero(labels == label)
        if found := poisson.averages(
            chain[whole][:, whole], rewards[whole], [groups[whole] for groups in groupings]
        ):
            means[label], errors = found[0], np.maximum(errors, found[1])
        elif (exact := reduce_by_cuts(flows, totals)) is not None:
            means[label] = exact
        else:
            raise _too_slow(len(whole))
    return means, errors


def _too_slow(states: int) -> InvalidError:
    return InvalidError(
        f"these automata move among {states:,} pairs of states too slowly for an accurate answer: "
        "use smaller ones, or more noise"
    )
