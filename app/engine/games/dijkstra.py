"""The shortest-path oracle: Dijkstra's algorithm, for weights that are not negative.

Totals of costs only grow, so each node's distance to the target under earlier totals is a lower
bound ever after. Searching on weights reduced by those bounds is A*: as exact, and far shorter.
"""

import numpy as np
from numpy.typing import NDArray

from app.engine.games.perturbation import Perturbation, draw
from app.engine.kernels import Floats, Ints, SharedInts, Struct, inlined

# The lower bounds are renewed once searches have done this many times the work of renewing them.
PATIENCE = 12


class Arcs(Struct):
    """Edges grouped by the node that they leave: its arcs run from its `first` to the next's."""

    first: SharedInts
    heads: SharedInts
    edges: SharedInts


class Graph(Struct):
    source: int
    target: int
    forward: Arcs
    backward: Arcs
    tails: SharedInts
    """By edge, not by arc."""

    remaining: Floats
    """By node, a lower bound on the weight from there to the target."""
    work: int = 0
    distances: Floats
    arrivals: Ints
    heap_keys: Floats
    heap_nodes: Ints


def _arcs(ends: Ints, edges: Ints, nodes: int) -> Arcs:
    edges = edges[np.argsort(ends[edges, 0], kind="stable")]
    first = np.searchsorted(ends[edges, 0], np.arange(nodes + 1))
    return Arcs(first=first, heads=ends[edges, 1], edges=edges)


def new_graph(ends: Ints, usable: NDArray[np.bool_], source: int, target: int) -> Graph:
    """The target must be within reach of the source, and of the head of every usable edge."""
    nodes, edges = int(ends.max()) + 1, np.flatnonzero(usable)
    return Graph(
        source=source,
        target=target,
        forward=_arcs(ends, edges, nodes),
        backward=_arcs(ends[:, ::-1], edges, nodes),
        tails=ends[:, 0].copy(),
        remaining=np.zeros(nodes),
        distances=np.zeros(nodes),
        arrivals=np.zeros(nodes, np.int64),
        heap_keys=np.zeros(len(edges) + 1),
        heap_nodes=np.zeros(len(edges) + 1, np.int64),
    )


NO_GRAPH = new_graph(np.array([[0, 1]]), np.array([True]), 0, 1)


# Unsigned indices spare numba's test for a negative one.
@inlined
def _push(keys: Floats, nodes: Ints, hole: int, key: float, node: int) -> None:
    while hole > 0 and keys[np.uint64((hole - 1) >> 1)] > key:
        at, parent = np.uint64(hole), np.uint64((hole - 1) >> 1)
        keys[at], nodes[at] = keys[parent], nodes[parent]
        hole = (hole - 1) >> 1
    keys[np.uint64(hole)], nodes[np.uint64(hole)] = key, node


@inlined
def _pop(keys: Floats, nodes: Ints, size: int) -> None:
    """Remove the root, which leaves `size` entries."""
    hole = 0
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        child += keys[np.uint64(child + 1)] < keys[np.uint64(child)]
        at, below = np.uint64(hole), np.uint64(child)
        keys[at], nodes[at] = keys[below], nodes[below]
        hole = child
    _push(keys, nodes, hole, keys[size], nodes[size])


@inlined
def _search(
    graph: Graph, arcs: Arcs, start: int, goal: int, weights: Floats, noise: Perturbation
) -> None:
    distances, arrivals, remaining = graph.distances, graph.arrivals, graph.remaining
    keys, nodes = graph.heap_keys, graph.heap_nodes
    first, heads, edges, units, scale = arcs.first, arcs.heads, arcs.edges, noise.units, noise.scale
    for index in range(len(distances)):
        distances[index] = np.inf
    distances[start] = keys[0] = 0.0
    nodes[0], size, work, exponential = start, 1, 0, noise.exponential
    while size and nodes[0] != goal:
        distance, node = keys[0], nodes[0]
        size -= 1
        _pop(keys, nodes, size)
        if distance > distances[np.uint64(node)]:
            continue
        here, begin, end = remaining[np.uint64(node)], first[np.uint64(node)], first[node + 1]
        work += end - begin
        for arc in range(begin, end):
            head, edge = heads[np.uint64(arc)], edges[np.uint64(arc)]
            there = np.uint64(head)
            weight = weights[np.uint64(edge)] + remaining[there] - here
            # Only a logarithm is dear enough to be worth a branch that may spare it.
            if scale and (not exponential or distance + weight < distances[there]):
                weight += scale * units[np.uint64(edge)] * draw(noise, edge)
            # Rounding must not make a weight negative: the heap has room to settle a node once.
            reach = distance + max(weight, 0.0)
            if reach < distances[there]:
                distances[there], arrivals[there] = reach, edge
                _push(keys, nodes, size, reach, head)
                size += 1
    graph.work += work


@inlined
def aim(graph: Graph, totals: Floats, noise: Perturbation) -> None:
    """Speed up later searches, in none of which an edge may weigh less than its total does now."""
    if graph.work < PATIENCE * len(graph.forward.edges):
        return
    remaining, distances, scale = graph.remaining, graph.distances, noise.scale
    for node in range(len(remaining)):
        remaining[node] = 0.0
    noise.scale = 0.0
    _search(graph, graph.backward, graph.target, -1, totals, noise)
    for node in range(len(remaining)):
        remaining[node] = distances[node]
    noise.scale, graph.work = scale, 0


@inlined
def shortest_path(graph: Graph, weights: Floats, noise: Perturbation, path: Ints) -> int:
    """Write a lightest path into `path`, as a count and then the edges, and return its address."""
    _search(graph, graph.forward, graph.source, graph.target, weights, noise)
    arrivals, tails = graph.arrivals, graph.tails
    length, node = 0, graph.target
    while node != graph.source:
        length, node = length + 1, tails[arrivals[node]]
    path[0], node = length, graph.target
    for position in range(length, 0, -1):
        path[position] = arrivals[node]
        node = tails[arrivals[node]]
    return int(np.int64(path.ctypes.data))


@inlined
def heaviest_path_bound(graph: Graph, weights: Floats) -> float:
    """No path weighs more than this, since it leaves each node at most once."""
    first, edges, total = graph.forward.first, graph.forward.edges, 0.0
    for node in range(len(first) - 1):
        heaviest = 0.0
        for arc in range(first[node], first[node + 1]):
            heaviest = max(heaviest, weights[edges[arc]])
        total += heaviest
    return total
