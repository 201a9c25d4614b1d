"""Orders in which to remove states. They need only a chain's links, and tell the cost beforehand."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from app.analysis.exact.budget import Budget, too_slow
from app.analysis.exact.state_reduction import MOST_ENTRIES, Indices
from app.pacing import pause

_MOST_NEW_LINKS = 200
_MOST_FILL = 1.5
_MOST_LINKS = 3_000_000
_LEAST_PROGRESS = 0.02
_SMALLEST_TO_CUT = 100
# In the budget's units.
_WORK_OF_A_LINK = 30
_WORK_OF_A_BLOCK = 300_000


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
    most_links = min(_MOST_FILL * links.nnz, _MOST_LINKS)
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


def by_cuts(links: sparse.csr_array, budget: Budget) -> Indices:
    """Nested dissection, for chains that small cuts divide, such as a pair of counters.

    Both sides of a cut go before the cut itself, so that no link ever joins them.
    """
    neighbours = sparse.csr_array(links + links.T)
    blocks = []
    waiting = [np.arange(neighbours.shape[0], dtype=np.int32)]
    entries = 0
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
        budget.spend(((len(own) + border) ** 3 - border**3) // 3)
        entries += ((len(own) + border) ** 2 - border**2) // 2
        if entries > 2 * MOST_ENTRIES:  # this counts every block as full, which few are
            raise too_slow()
        blocks.append(own)
        waiting += [part for part in (states[side < 0], states[side > 0]) if len(part)]
    return np.concatenate(blocks[::-1])


def _sides(neighbours: sparse.csr_array) -> NDArray[np.float64]:
    """−1 and 1 for two sides with no link between them, and 0 for the cut."""
    count, component = csgraph.connected_components(neighbours, connection="strong")
    if count > 1:
        return np.where(component < count // 2, -1.0, 1.0)
    pause()
    remote = csgraph.breadth_first_order(neighbours, 0, return_predecessors=False)[-1]
    pause()
    distance = csgraph.dijkstra(neighbours, indices=[int(remote)], unweighted=True)[0]
    return np.asarray(np.sign(distance - np.floor(np.median(distance))))
