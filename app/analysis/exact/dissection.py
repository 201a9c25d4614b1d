"""State reduction for large chains that small cuts divide, such as a pair of counters.

Nested dissection removes both sides of a cut before the cut itself, so that only small dense
blocks are ever worked on. It is the last resort, for chains that mix too slowly to iterate.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from app.analysis.exact.state_reduction import Wide

_SMALLEST_TO_CUT = 100
_MOST_WORK = 3e9


@dataclass(frozen=True)
class _Block:
    """States to remove together, the later ones that they touch, and the blocks that precede."""

    own: NDArray[np.intp]
    border: NDArray[np.intp]
    children: int


def reduce_by_cuts(flows: "sparse.csr_array[np.longdouble]", totals: Wide) -> Wide | None:
    """The average rewards of one class, or None if that takes too long or overflows."""
    pattern = sparse.csr_array((np.ones(flows.nnz), flows.indices, flows.indptr), flows.shape)
    blocks = _dissect(sparse.csr_array(pattern + pattern.T))
    if blocks is None:
        return None
    totals = totals.copy()
    detours: list[tuple[NDArray[np.intp], Wide]] = []
    position = np.zeros(len(totals), np.intp)
    for block in blocks:
        states, kept = np.concatenate([block.border, block.own]), len(block.border)
        position[states] = np.arange(len(states))
        front = flows[states][:, states].toarray()
        front[:kept, :kept] = 0  # a later block brings these flows in
        for _ in range(block.children):
            border, detour = detours.pop()
            front[np.ix_(position[border], position[border])] += detour
        carried = totals[states]
        with np.errstate(all="ignore"):
            _remove(front, carried, max(kept, 1))
        totals[states] = carried
        detours.append((block.border, front[:kept, :kept]))
    survivor = totals[blocks[-1].own[0]]
    return survivor[1:] / survivor[0] if np.isfinite(survivor).all() else None


def _remove(front: Wide, totals: Wide, kept: int) -> None:
    """Remove all but the first states, in place. Products of blocks are far quicker than a
    pass over the whole front for each state, so a row and a column are updated only when needed.
    """
    for last in range(len(front) - 1, kept - 1, -1):
        gone = slice(last + 1, None)
        front[last, :last] += np.dot(front[last, gone], front[gone, :last])
        front[:last, last] += np.dot(front[:last, gone], front[gone, last])
        front[:last, last] /= front[last, :last].sum()
        totals[last] += np.dot(front[last, gone], totals[gone])
    front[:kept, :kept] += np.dot(front[:kept, kept:], front[kept:, :kept])
    totals[:kept] += np.dot(front[:kept, kept:], totals[kept:])


def _dissect(neighbours: sparse.csr_array) -> list[_Block] | None:
    """Blocks in the order of removal, each straight after those that it separates."""
    blocks = []
    waiting = [np.arange(neighbours.shape[0])]
    work = 0
    while waiting:
        states = waiting.pop()
        rows = neighbours[states]
        border = np.setdiff1d(rows.indices, states).astype(np.intp)
        side = _sides(rows[:, states]) if len(states) > _SMALLEST_TO_CUT else np.zeros(len(states))
        parts = [part for part in (states[side < 0], states[side > 0]) if len(part)]
        own = states[side == 0]
        work += ((len(own) + len(border)) ** 3 - len(border) ** 3) // 3
        if work > _MOST_WORK:
            return None
        blocks.append(_Block(own, border, len(parts)))
        waiting += parts
    return blocks[::-1]


def _sides(neighbours: sparse.csr_array) -> NDArray[np.float64]:
    """−1 and 1 for two sides with no flow between them, and 0 for the cut."""
    count, component = csgraph.connected_components(neighbours)
    if count > 1:
        return np.where(component < count // 2, -1.0, 1.0)
    remote = csgraph.breadth_first_order(neighbours, 0, return_predecessors=False)[-1]
    distance = csgraph.dijkstra(neighbours, indices=[int(remote)], unweighted=True)[0]
    return np.asarray(np.sign(distance - np.floor(np.median(distance))))
