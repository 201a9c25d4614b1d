"""Orders in which to remove states. A chain's links alone give them, and their cost."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from app.analysis.exact.budget import Budget, too_slow
from app.analysis.exact.graphs import Indices
from app.engine.kernels import Floats
from app.pacing import pause

_MOST_NEW_LINKS = 200
_MOST_FILL = 1.5
_BYTES_A_LINK = 60
_ENTRIES_A_LINK = 8  # the memory that the search for cuts takes
_LEAST_PROGRESS = 0.02
_SMALLEST_TO_CUT = 100
# In the budget's units.
_WORK_OF_A_LINK = 30
_WORK_OF_A_BLOCK = 400_000


def cheap_first(
    chain: sparse.csr_array, budget: Budget
) -> tuple[Indices, Indices, sparse.csr_array]:
    """The states that add few links when removed, which is all but one of a cycle or a ladder.

    Returns those in order, the others, and the links that are left between the others.
    """
    ones = np.ones(chain.nnz, bool)
    links = _between_states(sparse.csr_array((ones, chain.indices, chain.indptr), chain.shape))
    states = np.arange(chain.shape[0], dtype=np.int32)
    order = [states[:0]]
    random = np.random.default_rng(0)
    most_links = min(_MOST_FILL * links.nnz, budget.room / _BYTES_A_LINK)
    while 0 < links.nnz <= most_links:
        budget.spend(_WORK_OF_A_LINK * (links.nnz + len(states)))
        leaving = _cheap_and_apart(links, random)
        if leaving.sum() < _LEAST_PROGRESS * np.count_nonzero(np.diff(links.indptr)):
            break
        pause()
        staying = links[~leaving]
        detours = staying[:, leaving] @ links[leaving][:, ~leaving]
        pause()
        links = _between_states(sparse.csr_array(staying[:, ~leaving] + detours))
        order.append(states[leaving])
        states = states[~leaving]
    return np.concatenate(order), states, links


def _between_states(links: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(links > sparse.eye_array(links.shape[0], dtype=bool, format="csr"))


def _cheap_and_apart(links: sparse.csr_array, random: np.random.Generator) -> NDArray[np.bool_]:
    """No two are neighbours, so removing one does not change what another costs."""
    outgoing = np.diff(links.indptr)
    incoming = np.bincount(links.indices, minlength=len(outgoing))
    growth = incoming * outgoing - incoming - outgoing
    chosen: NDArray[np.bool_] = (outgoing > 0) & (growth <= _MOST_NEW_LINKS)
    rank = growth + random.random(len(growth))
    pause()
    tails, heads = links.tocoo(copy=False).coords
    chosen[np.where(rank[tails] > rank[heads], tails, heads)] = False
    return chosen


def by_cuts(links: sparse.csr_array, room: int, budget: Budget) -> Indices:
    """Nested dissection, for chains that small cuts divide, such as a pair of counters.

    Both sides of a cut go before the cut itself, so that no link ever joins them. It refuses as
    soon as the removal is seen to need more work than is left, or more entries than `room`.
    """
    if _ENTRIES_A_LINK * links.nnz > room:
        raise too_slow()
    neighbours = sparse.csr_array(links + links.T)
    blocks = []
    waiting = [np.arange(neighbours.shape[0], dtype=np.int32)]
    work = entries = 0
    # The estimates count each link in both directions.
    overcount = neighbours.nnz / links.nnz
    while waiting:
        states = waiting.pop()
        rows = neighbours[states]
        budget.spend(_WORK_OF_A_BLOCK + _WORK_OF_A_LINK * rows.nnz)
        outside = np.zeros(neighbours.shape[0], bool)
        outside[rows.indices] = True
        outside[states] = False
        border = int(np.count_nonzero(outside))
        side = _sides(rows[:, states]) if len(states) > _SMALLEST_TO_CUT else np.zeros(len(states))
        own = states[side == 0]
        work += ((len(own) + border) ** 3 - border**3) // 3
        budget.foresee(work / overcount)
        entries += ((len(own) + border) ** 2 - border**2) // 2
        if entries > 2 * room:  # this counts every block as full, which few are
            raise too_slow()
        blocks.append(own)
        waiting += [part for part in (states[side < 0], states[side > 0]) if len(part)]
    return np.concatenate(blocks[::-1])


def _sides(neighbours: sparse.csr_array) -> Floats:
    """−1 and 1 for two sides with no link between them, and 0 for the cut."""
    count, component = csgraph.connected_components(neighbours, connection="strong")
    if count > 1:
        return np.where(component < count // 2, -1.0, 1.0)
    one = _distances(neighbours, _distances(neighbours, 0).argmax())
    other = _distances(neighbours, one.argmax())
    splits = (_split(neighbours, height) for height in (one, other, one - other))
    return max(splits, key=np.count_nonzero)


def _distances(neighbours: sparse.csr_array, state: int | np.intp) -> Floats:
    pause()
    return np.asarray(csgraph.dijkstra(neighbours, indices=[int(state)], unweighted=True)[0])


def _split(neighbours: sparse.csr_array, height: Floats) -> Floats:
    """The cut is the states of the upper half that touch the lower."""
    lower = np.zeros(len(height), bool)
    lower[np.argsort(height, kind="stable")[: len(height) // 2]] = True
    return np.where(lower, -1.0, ~(neighbours @ lower))
