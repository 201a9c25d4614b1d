"""The shortest-path oracle: Dijkstra's algorithm, for weights that are not negative."""

import numpy as np
from numpy.typing import NDArray

from app.engine.compiler import inlined
from app.engine.structs import Floats, Ints, SharedInts, Struct


class Graph(Struct):
    source: int
    target: int
    # The usable edges, grouped by tail: a node's arcs run from its `first_arcs` to the next node's.
    first_arcs: SharedInts
    heads: SharedInts
    edges: SharedInts
    tails: SharedInts
    """By edge, not by arc."""

    distances: Floats
    arrivals: Ints
    heap_keys: Floats
    heap_nodes: Ints


def new_graph(ends: Ints, usable: NDArray[np.bool_], source: int, target: int) -> Graph:
    nodes = int(ends.max()) + 1
    edges = np.flatnonzero(usable)
    edges = edges[np.argsort(ends[edges, 0], kind="stable")]
    return Graph(
        source=source,
        target=target,
        first_arcs=np.searchsorted(ends[edges, 0], np.arange(nodes + 1)),
        heads=ends[edges, 1],
        edges=edges,
        tails=ends[:, 0].copy(),
        distances=np.zeros(nodes),
        arrivals=np.zeros(nodes, np.int64),
        heap_keys=np.zeros(len(edges) + 1),
        heap_nodes=np.zeros(len(edges) + 1, np.int64),
    )


@inlined
def _push(keys: Floats, nodes: Ints, hole: int, key: float, node: int) -> None:
    while hole > 0 and keys[(hole - 1) >> 1] > key:
        parent = (hole - 1) >> 1
        keys[hole], nodes[hole] = keys[parent], nodes[parent]
        hole = parent
    keys[hole], nodes[hole] = key, node


@inlined
def _pop(keys: Floats, nodes: Ints, size: int) -> None:
    """Remove the root, which leaves `size` entries."""
    hole = 0
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        child += keys[child + 1] < keys[child]
        keys[hole], nodes[hole] = keys[child], nodes[child]
        hole = child
    _push(keys, nodes, hole, keys[size], nodes[size])


@inlined
def shortest_path(graph: Graph, weights: Floats, path: Ints) -> None:
    """Write into `path` the number of edges of a lightest path, and then those edges."""
    distances, arrivals, keys, nodes = (
        graph.distances,
        graph.arrivals,
        graph.heap_keys,
        graph.heap_nodes,
    )
    first_arcs, heads, edges = graph.first_arcs, graph.heads, graph.edges
    distances[:] = np.inf
    distances[graph.source] = keys[0] = 0.0
    nodes[0], size = graph.source, 1
    while nodes[0] != graph.target:
        distance, node = keys[0], nodes[0]
        size -= 1
        _pop(keys, nodes, size)
        if distance > distances[node]:
            continue
        for arc in range(first_arcs[node], first_arcs[node + 1]):
            head, reach = heads[arc], distance + weights[edges[arc]]
            if reach < distances[head]:
                distances[head], arrivals[head] = reach, edges[arc]
                _push(keys, nodes, size, reach, head)
                size += 1

    length, node = 0, graph.target
    while node != graph.source:
        length, node = length + 1, graph.tails[arrivals[node]]
    path[0], node = length, graph.target
    for position in range(length, 0, -1):
        path[position] = arrivals[node]
        node = graph.tails[arrivals[node]]
