"""Which states of a chain lead to which, whatever the chances."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from app.analysis.exact.compiled import compiled
from app.pacing import pause

Indices = NDArray[np.int32]

_TRANSIENT = -1
_UNKNOWN = -2
_STEPS_BETWEEN_PAUSES = 200_000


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


def class_of_state(chain: sparse.csr_array) -> Indices:
    """Each state's recurrent class, or −1. scipy's search would hold the GIL for up to a second."""
    size = chain.shape[0]
    links = chain.indptr.astype(np.int32), chain.indices.astype(np.int32, copy=False)
    classes, visit_of = np.full(size, _UNKNOWN, np.int32), np.full(size, _UNKNOWN, np.int32)
    visits, progress = np.empty((4, size), np.int32), (0, 0, 0, 0)
    while progress[0] < size:
        pause()
        progress = _search(links, classes, visit_of, visits, progress)
    return classes


@compiled
def _search(
    links: tuple[Indices, Indices],
    classes: Indices,
    visit_of: Indices,
    visits: Indices,
    progress: tuple[int, int, int, int],
) -> tuple[int, int, int, int]:
    """Tarjan's search from each root in turn, for a while. A search ends at its first component,
    which is closed, or at a known state. All else that it visited leads there, so is transient.
    """
    first_links, heads = links
    states, parents, next_links, earliest = visits[0], visits[1], visits[2], visits[3]
    root, at, count, found = progress
    for _ in range(_STEPS_BETWEEN_PAUSES):
        if not count:
            head = root
        elif next_links[at] < first_links[states[at] + 1]:
            head = heads[next_links[at]]
            next_links[at] += 1
        elif earliest[at] < at:
            earliest[parents[at]] = min(earliest[parents[at]], earliest[at])
            at = parents[at]
            continue
        else:
            for visit in range(at, count):
                classes[states[visit]] = found
            head, count, found = states[at], at, found + 1

        if classes[head] != _UNKNOWN:
            for visit in range(count):
                classes[states[visit]] = _TRANSIENT
            root, count = root + 1, 0
            if root == len(classes):
                break
        elif visit_of[head] == _UNKNOWN:
            states[count], parents[count], next_links[count] = head, at, first_links[head]
            visit_of[head] = earliest[count] = at = count
            count += 1
        else:
            earliest[at] = min(earliest[at], visit_of[head])
    return root, at, count, found
