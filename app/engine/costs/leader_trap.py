from typing import ClassVar, Literal

import numpy as np

from app.engine.definitions import Blueprint, Strategy
from app.engine.games import Linear, SeatView, ShortestPath, cost_game
from app.engine.games.dijkstra import NO_GRAPH, Graph, aim, shortest_path
from app.engine.games.referee import EXPERTS, PATHS, best_listed, referee_of
from app.engine.kernels import Ints, Kernel, Seat, SharedFloats, State, counted_at


class LeaderTrapState(State):
    low: float
    high: float
    average: SharedFloats
    """Of a linear game's decisions."""
    graph: Graph
    path: Ints


@Kernel
def step(me: LeaderTrapState, seat: Seat, learn: bool) -> int:
    referee, low, high = referee_of(seat), me.low, me.high
    costs, sums = referee.costs, referee.sums
    for index in range(len(costs)):
        costs[index] = low
    if referee.form == EXPERTS:
        costs[seat.turn % len(costs)] = high
    elif referee.form == PATHS:
        # The very search that follow-the-leader makes, so that ties fall the same way.
        aim(me.graph, sums, referee.unperturbed)
        for edge in counted_at(shortest_path(me.graph, sums, referee.unperturbed, me.path)):
            costs[edge] = high
    else:
        vector = referee.vectors[best_listed(referee, sums) * len(costs) :]
        for index in range(len(costs)):
            if vector[index] > me.average[index]:
                costs[index] = high
    return 0


class LeaderTrap(Strategy):
    """Defeats follow-the-leader: whatever has the best total so far is the dearest next.

    Costs are the two ends of the game's `cost_range`, or 0 and 1. Among n experts, turn t charges
    expert t mod n. The sequence is fixed in advance: it never looks at the player.
    """

    reveals_costs: ClassVar[bool] = True
    reacts: ClassVar[bool] = False

    kind: Literal["leader_trap"] = "leader_trap"

    def blueprint(self, view: SeatView) -> Blueprint:
        game = cost_game(view)
        low, high = game.cost_range or (0.0, 1.0)
        graph, average, cost = NO_GRAPH, np.empty(0), 5 + game.dimension() / 5
        if isinstance(game, ShortestPath):
            graph, cost = game.graph, cost + game.search_nanoseconds()
        elif isinstance(game, Linear):
            average, cost = game.vectors.mean(axis=0), cost + game.vectors.size
        path = np.zeros(len(graph.distances), np.int64)
        state = LeaderTrapState(low=low, high=high, average=average, graph=graph, path=path)
        return Blueprint(step, state, draws=False, nanoseconds=cost)
