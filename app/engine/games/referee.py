"""The referee of a cost game: what a decision costs, and which decision is best.

A decision is an index. On a graph it is the address of a path: a count, and then that many edges.
"""

import numpy as np

from app.engine.games.dijkstra import NO_GRAPH, Graph, shortest_path
from app.engine.games.perturbation import UNPERTURBED, Perturbation
from app.engine.kernels import (
    Floats,
    Ints,
    Seat,
    SharedFloats,
    Struct,
    counted_at,
    inlined,
    struct_at,
)

EXPERTS, VECTORS, PATHS = range(3)


class Referee(Struct):
    form: int
    costs: Floats
    """The latest cost vector, which the opponent's step fills in."""
    sums: Floats
    usage: Floats
    """The latest decision, as a vector."""
    changes: int = 0
    low: float = -np.inf
    high: float = np.inf
    strays: int = 0
    """The costs so far that fell outside the declared range."""
    vectors: SharedFloats
    graph: Graph
    unperturbed: Perturbation
    path: Ints
    """A copy of the latest path, since its owner may overwrite it."""


_NO_VECTORS = np.empty(0)


def new_referee(dimension: int, vectors: Floats = _NO_VECTORS, graph: Graph = NO_GRAPH) -> Referee:
    return Referee(
        form=PATHS if graph is not NO_GRAPH else VECTORS if vectors.size else EXPERTS,
        costs=np.zeros(dimension),
        sums=np.zeros(dimension),
        usage=np.zeros(dimension),
        vectors=vectors.reshape(-1),
        graph=graph,
        unperturbed=UNPERTURBED,
        path=np.zeros(len(graph.distances), np.int64),
    )


@inlined
def referee_of(seat: Seat) -> Referee:
    return struct_at(seat.referee, 0, Referee)


@inlined
def price(referee: Referee, decision: int, costs: Floats) -> float:
    if referee.form == EXPERTS:
        return float(costs[decision])
    total = 0.0
    if referee.form == PATHS:
        for edge in counted_at(decision):
            total += costs[edge]
    else:
        vector = referee.vectors[decision * len(costs) :]
        for index in range(len(costs)):
            total += vector[index] * costs[index]
    return total


@inlined
def best_listed(referee: Referee, costs: Floats) -> int:
    """The oracle of a game that lists its decisions: the cheapest, and the first on a tie."""
    best, least = 0, np.inf
    for decision in range(len(referee.vectors) // len(costs) or len(costs)):
        cost = price(referee, decision, costs)
        if cost < least:
            best, least = decision, cost
    return best


@inlined
def best_in_hindsight(referee: Referee) -> int:
    """The best fixed decision so far. A path takes the place of the latest."""
    if referee.form == PATHS:
        return shortest_path(referee.graph, referee.sums, referee.unperturbed, referee.path)
    return best_listed(referee, referee.sums)


@inlined
def _keep_path(referee: Referee, edges: Ints) -> bool:
    """Make these edges the latest path, and say whether they differ from the one before."""
    path, usage = referee.path, referee.usage
    changed = path[0] != len(edges)
    for edge in path[1 : 1 + path[0]]:
        usage[edge] = 0.0
    path[0] = len(edges)
    for position in range(len(edges)):
        changed |= path[position + 1] != edges[position]
        path[position + 1], usage[edges[position]] = edges[position], 1.0
    return bool(changed)


@inlined
def settle(seat: Seat, decision: int) -> bool:
    """Charge the decider for a turn, and say whether its decision is a new one."""
    referee = referee_of(seat)
    costs, sums, usage = referee.costs, referee.sums, referee.usage
    for index in range(len(costs)):
        sums[index] += costs[index]
    low, high, strays = referee.low, referee.high, 0
    if low > -np.inf:
        for index in range(len(costs)):
            strays += (costs[index] < low) | (costs[index] > high)
        referee.strays += strays
    changed = decision != seat.mine
    if referee.form == PATHS:
        changed = _keep_path(referee, counted_at(decision))
    elif referee.form == VECTORS:
        for index in range(len(usage)):
            usage[index] = referee.vectors[decision * len(usage) + index]
    else:
        usage[max(seat.mine, 0)], usage[decision] = 0.0, 1.0
    referee.changes += changed and seat.turn > 0
    seat.mine, seat.theirs, seat.loss = decision, 0, price(referee, decision, costs)
    return changed
