from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from app import limits
from app.engine.definitions import Blueprint, Strategy
from app.engine.games import SeatView, cost_game
from app.engine.games.referee import referee_of
from app.engine.kernels import Kernel, Seat, SharedFloats, State
from app.fields import Number


class CostTableState(State):
    table: SharedFloats


@Kernel
def step(me: CostTableState, seat: Seat, learn: bool) -> int:
    costs = referee_of(seat).costs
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

    def blueprint(self, view: SeatView) -> Blueprint:
        game = cost_game(view)
        width = game.dimension()
        limits.COST_CELLS.check(len(self.costs) * width, "costs")
        floor = game.floor()
        for turn, row in enumerate(self.costs):
            # An array for each row would be slow, so only a faulty one is made, for its refusal.
            if len(row) != width or min(row) < floor:
                game.vector(row, "costs", turn)
        table = np.array(self.costs, np.float64)
        return Blueprint(
            step, CostTableState(table=table.ravel()), draws=False, nanoseconds=2 + width / 2
        )
