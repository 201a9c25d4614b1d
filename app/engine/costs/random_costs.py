from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from app.engine.definitions import Blueprint, Strategy
from app.engine.games import SeatView, cost_game
from app.engine.games.referee import referee_of
from app.engine.kernels import Floats, Kernel, Seat, State, below, bits_at, draw_bits, uniform
from app.fields import Number, Probability, Turns


class RandomCostsState(State):
    centres: Floats
    spread: float
    jitter: float
    floor: float
    period: int
    """0 where the centres never shift."""
    drawn: bool
    """Whether centres are drawn between the next two, or shuffled."""
    lowest: float
    highest: float


@Kernel
def step(me: RandomCostsState, seat: Seat, learn: bool) -> int:
    centres, costs = me.centres, referee_of(seat).costs
    if seat.turn % me.period == 0 if me.period else seat.turn == 0:
        for index in range(len(centres)):
            if me.drawn:
                centres[index] = me.lowest + (me.highest - me.lowest) * uniform(seat)
            elif seat.turn:
                other = below(seat, index + 1)
                centres[index], centres[other] = centres[other], centres[index]
    key, spread, jitter, floor = draw_bits(seat), me.spread, me.jitter, me.floor
    for index in range(len(costs)):
        centre, swing = centres[index], np.int32(bits_at(key, index) >> 32) / 2**31
        costs[index] = max(centre + (spread * abs(centre) + jitter) * swing, floor)
    return 0


class RandomCosts(Strategy):
    """Draws each cost afresh on every turn, uniformly around its entry of a base vector."""

    reveals_costs: ClassVar[bool] = True
    reacts: ClassVar[bool] = False

    kind: Literal["random_costs"] = "random_costs"
    base: list[Number] | None = None
    """Left out, it is a graph's `lengths`. Failing those, each match draws one that keeps the
    costs within the game's `cost_range`, or from 0 to 1."""
    spread: Probability = 0.5
    """How far a cost strays either way, as a share of its base, or of half the range."""
    jitter: Annotated[Number, Field(ge=0)] = 0.0
    """How much further it strays, in units of cost. An edge's cost stops at 0."""
    shift_every: Turns | None = None
    """After every so many turns, the base is shuffled, or drawn anew if it was drawn."""

    def blueprint(self, view: SeatView) -> Blueprint:
        game = cost_game(view)
        base = game.usual_costs() if self.base is None else game.vector(self.base, "base")
        low, high = game.cost_range or (0.0, 1.0)
        margin = self.spread * (high - low) / 2 if base is None else 0.0
        state = RandomCostsState(
            centres=np.zeros(game.dimension()) if base is None else base,
            spread=0.0 if base is None else self.spread,
            jitter=self.jitter + margin,
            floor=game.floor(),
            period=self.shift_every or 0,
            drawn=base is None,
            lowest=low + margin,
            highest=high - margin,
        )
        per_entry = 0.4 + (3 / self.shift_every if self.shift_every else 0)
        return Blueprint(
            step,
            state,
            draws=base is None or bool(self.spread or self.jitter or self.shift_every),
            nanoseconds=8 + per_entry * game.dimension(),
        )
