"""What SciPy finds out about a graph before any turn is played."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from app.engine.games.dijkstra import Graph
from app.engine.kernels import Floats, Ints


def _matrix(tails: Ints, heads: Ints, weights: Floats, nodes: int) -> Any:
    """A weight of 0 stays an edge. SciPy's searches want 32-bit indices."""
    places = tails.astype(np.int32), heads.astype(np.int32)
    return sparse.csr_array((weights, places), shape=(nodes, nodes))


def _reached(ends: Ints, start: int, nodes: int) -> NDArray[np.bool_]:
    links = _matrix(ends[:, 0], ends[:, 1], np.ones(len(ends)), nodes)
    reached = np.zeros(nodes, np.bool_)
    reached[csgraph.breadth_first_order(links, start)[0]] = True
    return reached


def useful_edges(
    ends: Ints, terminals: NDArray[np.bool_], source: int, target: int
) -> NDArray[np.bool_]:
    """Rules out edges that plainly lie on no loopless path: all of them, if there is no path."""
    (tails, heads), nodes = ends.T, len(terminals)
    useful = (tails != heads) & (tails != target) & (heads != source)
    useful &= ~terminals[tails] | (tails == source)
    # A dead end's only way out leads back. Road networks have one for each zone.
    lowest, highest = np.full(nodes, nodes), np.full(nodes, -1)
    np.minimum.at(lowest, tails[useful], heads[useful])
    np.maximum.at(highest, tails[useful], heads[useful])
    useful &= (lowest[heads] != tails) | (highest[heads] != tails)
    useful &= _reached(ends[useful], source, nodes)[tails]
    useful &= _reached(ends[useful, ::-1], target, nodes)[heads]
    return np.asarray(useful)


def shortest_paths(graph: Graph, lengths: Floats, count: int) -> list[list[int]]:
    """Up to `count` loopless paths as their edges, the shortest first (Yen, 1971)."""
    edges, heads, nodes = graph.forward.edges, graph.forward.heads, len(graph.distances)
    tails = graph.tails[edges]
    # A matrix holds one edge for a pair of nodes, so each further one goes by a node of its own.
    further = np.ones(len(edges), np.bool_)
    further[np.unique(tails * nodes + heads, return_index=True)[1]] = False
    stops = heads.copy()
    stops[further] = nodes + np.arange(np.count_nonzero(further))
    links = _matrix(
        np.concatenate([tails, stops[further]]),
        np.concatenate([stops, heads[further]]),
        np.concatenate([lengths[edges], np.zeros(np.count_nonzero(further))]),
        nodes + int(further.sum()),
    )
    edge_between = dict(
        zip(zip(tails.tolist(), stops.tolist(), strict=True), edges.tolist(), strict=True)
    )

    def edges_of(predecessors: Any) -> list[int]:
        path, node = [], graph.target
        while node != graph.source:
            before = int(predecessors[node])
            if before < nodes:
                path.append(edge_between[before, node])
            node = before
        return path[::-1]

    _, trees = csgraph.yen(links, graph.source, graph.target, count, return_predecessors=True)
    return [edges_of(tree) for tree in trees]
