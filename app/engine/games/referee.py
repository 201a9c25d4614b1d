"""The referee of a cost game: what a decision costs, and which decision is best.

A decision is an index. On a graph it is the address of a path: a count, and then that many edges.
"""

import numpy as np

from app.engine.games.dijkstra import NO_GRAPH, Graph, shortest_path
from app.engine.games.perturbation import UNPERTURBED, Perturbation
from app.engine.kernels.compiler import inlined
from app.engine.kernels.lowering import counted_at, view
from app.engine.kernels.state import Seat
from app.engine.kernels.structs import Floats, Ints, SharedFloats, Struct

EXPERTS, VECTORS, PATHS = range(3)


class Problem(Struct):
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
    leader: int = 0
    """The step of the last leader to move. A learner moves after its experts do."""
    vectors: SharedFloats
    graph: Graph
    unperturbed: Perturbation
    path: Ints
    """A copy of the latest path, since its owner may overwrite it."""


_NO_VECTORS = np.empty(0)


def new_problem(dimension: int, vectors: Floats = _NO_VECTORS, graph: Graph = NO_GRAPH) -> Problem:
    return Problem(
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
def problem_of(seat: Seat) -> Problem:
    return view(seat.problem, 0, Problem)


@inlined
def price(problem: Problem, decision: int, costs: Floats) -> float:
    if problem.form == EXPERTS:
        return float(costs[decision])
    total = 0.0
    if problem.form == PATHS:
        for edge in counted_at(decision):
            total += costs[edge]
    else:
        vector = problem.vectors[decision * len(costs) :]
        for index in range(len(costs)):
            total += vector[index] * costs[index]
    return total


@inlined
def best_listed(problem: Problem, costs: Floats) -> int:
    """The oracle of a game that lists its decisions: the cheapest, and the first on a tie."""
    best, least = 0, np.inf
    for decision in range(len(problem.vectors) // len(costs) or len(costs)):
        cost = price(problem, decision, costs)
        if cost < least:
            best, least = decision, cost
    return best


@inlined
def best_in_hindsight(problem: Problem) -> int:
    """The best fixed decision so far. A path takes the place of the latest."""
    if problem.form == PATHS:
        return shortest_path(problem.graph, problem.sums, problem.unperturbed, problem.path)
    return best_listed(problem, problem.sums)


@inlined
def _keep_path(problem: Problem, edges: Ints) -> bool:
    """Make these edges the latest path, and say whether they differ from the one before."""
    path, usage = problem.path, problem.usage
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
    problem = problem_of(seat)
    costs, sums, usage = problem.costs, problem.sums, problem.usage
    for index in range(len(costs)):
        sums[index] += costs[index]
    low, high, strays = problem.low, problem.high, 0
    if low > -np.inf:
        for index in range(len(costs)):
            strays += (costs[index] < low) | (costs[index] > high)
        problem.strays += strays
    changed = decision != seat.mine
    if problem.form == PATHS:
        changed = _keep_path(problem, counted_at(decision))
    elif problem.form == VECTORS:
        for index in range(len(usage)):
            usage[index] = problem.vectors[decision * len(usage) + index]
    else:
        usage[max(seat.mine, 0)], usage[decision] = 0.0, 1.0
    problem.changes += changed and seat.turn > 0
    seat.mine, seat.theirs, seat.loss = decision, 0, price(problem, decision, costs)
    return changed
