from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from app.engine.definitions import Blueprint, Strategy
from app.engine.games import SeatView, cost_game
from app.engine.games.referee import referee_of
from app.engine.kernels import Floats, Kernel, Seat, SharedFloats, State
from app.fields import Number, Probability

# A load that decayed on into the subnormal numbers would slow every turn down.
NEGLIGIBLE = 1e-200


class CongestionState(State):
    base: SharedFloats
    loads: Floats
    strength: float
    memory: float


@Kernel
def step(me: CongestionState, seat: Seat, learn: bool) -> int:
    referee, base, loads, strength, memory = (
        referee_of(seat),
        me.base,
        me.loads,
        me.strength,
        me.memory,
    )
    costs, usage = referee.costs, referee.usage
    for index in range(len(costs)):
        load = memory * loads[index] + (1 - memory) * usage[index]
        loads[index] = load = load if abs(load) > NEGLIGIBLE else 0.0
        costs[index] = base[index] + strength * load
    return 0


class Congestion(Strategy):
    """Charges more for what the player has used lately. It does not see the present decision.

    An entry's load is the discounted share of the past turns on which it was used.
    """

    reveals_costs: ClassVar[bool] = True

    kind: Literal["congestion"] = "congestion"
    base: list[Number] | None = None
    """The costs without load. Left out, a graph's `lengths`, the low end of `cost_range`, or 0."""
    strength: Annotated[Number, Field(ge=0)] | None = None
    """What a full load adds. Left out, the width of `cost_range`, the base's mean size, or 1."""
    memory: Probability = 0.9
    """The share of a load that is left after a turn."""

    def blueprint(self, view: SeatView) -> Blueprint:
        game = cost_game(view)
        low, high = game.cost_range or (0.0, 0.0)
        base = game.usual_costs() if self.base is None else game.vector(self.base, "base")
        if base is None:
            base = np.full(game.dimension(), low)
        usual_strength = high - low or float(np.abs(base).mean()) or 1.0
        state = CongestionState(
            base=base,
            loads=np.zeros(len(base)),
            strength=usual_strength if self.strength is None else self.strength,
            memory=self.memory,
        )
        return Blueprint(step, state, draws=False, nanoseconds=5 + len(base) / 2)
