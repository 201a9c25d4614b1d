"""What the leaders share: a vector of totals, and an oracle that finds the best choice for it.

With experts the vector has an entry for each. Left without them in a linear or a graph game, a
leader works on the cost vector itself and asks the game's oracle.
"""

from typing import Any

import numpy as np

from app.engine.blueprint import Blueprint, Strategy
from app.engine.compiler import Kernel, inlined
from app.engine.games.cost_game import cost_game
from app.engine.games.linear import Linear
from app.engine.games.problem import best_decision, problem_of
from app.engine.games.shortest_path import ShortestPath
from app.engine.learners.learner import Learner, assemble
from app.engine.learners.panel import Panel, follow, least, review
from app.engine.role import Role
from app.engine.seat import Seat
from app.engine.structs import Floats, Ints


class Race(Panel):
    asks_oracle: bool
    sums: Floats
    scores: Floats
    """What the leader was last chosen by: the sums, with any perturbation."""
    path: Ints

    def trace(self) -> dict[str, Floats]:
        return {"totals": self.totals}


@inlined
def add_up(me: Race, seat: Seat) -> None:
    review(me, seat)
    latest, sums = problem_of(seat).costs if me.asks_oracle else me.losses, me.sums
    for index in range(len(sums)):
        sums[index] += latest[index]


@inlined
def lead(me: Race, seat: Seat, scores: Floats) -> int:
    if not me.asks_oracle:
        return follow(me, least(scores))
    decision = best_decision(problem_of(seat), scores, me.path)
    return follow(me, decision) if len(me.advice) else decision


class Leader(Learner):
    def asks_oracle(self, role: Role) -> bool:
        return self.experts is None and isinstance(role.game, Linear | ShortestPath)

    def default_experts(self, role: Role) -> list[tuple[str, Strategy]]:
        return super().default_experts(role) if role.actions else []

    def dimension(self, role: Role) -> int:
        if self.asks_oracle(role):
            return cost_game(role).dimension()
        return len(self.experts or role.actions)

    def race(self, step: Kernel, race: type[Race], role: Role, **fields: Any) -> Blueprint:
        dimension = self.dimension(role)
        nodes = len(role.game.nodes) if isinstance(role.game, ShortestPath) else 0
        return assemble(
            step,
            race,
            role,
            self.advisors(role),
            nanoseconds=10
            + 3 * dimension
            + self.asks_oracle(role) * (role.game.nanoseconds() + 15 * nodes),
            asks_oracle=self.asks_oracle(role),
            sums=np.zeros(dimension),
            scores=np.zeros(dimension),
            path=np.zeros(nodes, np.int64),
            **fields,
        )
