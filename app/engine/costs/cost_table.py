from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from app import limits
from app.engine.blueprint import Blueprint, Strategy
from app.engine.compiler import Kernel
from app.engine.fields import Number
from app.engine.games.cost_game import cost_game
from app.engine.games.problem import problem_of
from app.engine.games.shortest_path import ShortestPath
from app.engine.role import Role
from app.engine.seat import Seat, State
from app.engine.structs import SharedFloats
from app.errors import InvalidError


class Rows(State):
    table: SharedFloats


@Kernel
def step(me: Rows, seat: Seat, heed: bool) -> int:
    costs = problem_of(seat).costs
    row = me.table[seat.turn * len(costs) :]
    for index in range(len(costs)):
        costs[index] = row[index]
    return 0


class CostTable(Strategy):
    """Reveals one row of a table on each turn."""

    reveals_costs: ClassVar[bool] = True
    reacts: ClassVar[bool] = False

    kind: Literal["cost_table"] = "cost_table"
    costs: Annotated[list[list[Number]], Field(min_length=1)]

    def most_turns(self) -> int:
        return len(self.costs)

    def blueprint(self, role: Role) -> Blueprint:
        game = cost_game(role)
        width = game.dimension()
        limits.COST_CELLS.check(len(self.costs) * width, "costs")
        for turn, row in enumerate(self.costs):
            if len(row) != width:
                raise InvalidError(
                    f"it has {len(row)} costs, but the game has {width}", "costs", turn
                )
        table = np.array(self.costs, np.float64)
        if isinstance(game, ShortestPath) and table.min() < 0:
            turn, edge = map(int, np.argwhere(table < 0)[0])
            raise InvalidError("an edge cannot have a negative cost", "costs", turn, edge)
        return Blueprint(
            step, Rows(table=table.ravel()), deterministic=True, nanoseconds=2 + width / 2
        )
