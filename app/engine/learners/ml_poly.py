from typing import Literal

from app.engine.definitions import Blueprint
from app.engine.games import SeatView
from app.engine.kernels import Floats, Kernel, Seat
from app.engine.learners.learner import Learner, assemble
from app.engine.learners.panel import review
from app.engine.learners.regret_matching import RegretState
from app.engine.learners.weights import draw, excess


class MlPolyState(RegretState):
    squares: Floats
    largest: float = 1e-300
    """B: the largest squared regret of one turn. It starts above 0 because it divides."""

    def trace(self) -> dict[str, Floats]:
        return super().trace() | {"rate": 1 / (self.largest + self.squares)}


@Kernel
def step(me: MlPolyState, seat: Seat, learn: bool) -> int:
    if learn:
        weights, losses, regrets, squares = me.weights, me.losses, me.regrets, me.squares
        review(me, seat)
        base, largest = losses[me.followed], me.largest
        mixed = excess(me, base)
        for expert in range(len(losses)):
            regret = mixed - (losses[expert] - base)
            regrets[expert] += regret
            squares[expert] += regret * regret
            largest = max(largest, regret * regret)
        me.largest = largest
        for expert in range(len(losses)):
            weights[expert] = max(regrets[expert], 0.0) / (largest + squares[expert])
    return draw(me, seat, learn)


class MlPoly(Learner):
    """Weighs each expert by the regret toward it, at a rate of its own that needs no tuning.

    Gaillard, Stoltz and van Erven, "A Second-Order Bound with Excess Losses" (2014).

    >>> from app.local import duel
    >>> duel({"kind": "ml_poly"}, "random", turns=1000).external_regret < 0.01
    True
    """

    kind: Literal["ml_poly"] = "ml_poly"

    def blueprint(self, view: SeatView) -> Blueprint:
        experts = self.build_experts(view)
        return assemble(step, MlPolyState, view, experts, nanoseconds=10 + 2.5 * len(experts))
