import math
from typing import Literal

from app.engine.definitions import Blueprint
from app.engine.games import SeatView
from app.engine.kernels import Floats, Kernel, Seat
from app.engine.learners.learner import Learner, assemble
from app.engine.learners.panel import review
from app.engine.learners.weights import Mixture, draw, excess
from app.engine.results import BoundInputs


class RegretState(Mixture):
    regrets: Floats
    """By how much the mixture's losses have exceeded each expert's."""

    def trace(self) -> dict[str, Floats]:
        return super().trace() | {"regret": self.regrets}


class RegretMatchingState(RegretState):
    floor: float
    """The least regret that is stored."""


@Kernel
def step(me: RegretMatchingState, seat: Seat, learn: bool) -> int:
    if learn:
        weights, losses, regrets, floor = me.weights, me.losses, me.regrets, me.floor
        review(me, seat)
        base = losses[me.followed]
        mixed = excess(me, base)
        for expert in range(len(losses)):
            regret = max(regrets[expert] + (mixed - (losses[expert] - base)), floor)
            regrets[expert], weights[expert] = regret, max(regret, 0.0)
    return draw(me, seat, learn)


class RegretMatching(Learner):
    """Follows each expert in proportion to the regret of not having always followed it.

    Hart and Mas-Colell, "A Simple Adaptive Procedure Leading to Correlated Equilibrium" (2000).

    >>> from app.local import duel
    >>> round(duel({"kind": "regret_matching"}, "random", turns=1000).experts[1].share, 2)
    1.0
    """

    kind: Literal["regret_matching"] = "regret_matching"
    plus: bool = False
    """Forget negative regret, so that an expert that turns good is followed at once."""

    def blueprint(self, view: SeatView) -> Blueprint:
        experts = self.build_experts(view)
        cost, floor = 5 + 2 * len(experts), 0.0 if self.plus else -math.inf
        return assemble(step, RegretMatchingState, view, experts, nanoseconds=cost, floor=floor)

    def regret_bound(self, view: SeatView, inputs: BoundInputs, oblivious: bool) -> float | None:
        return math.sqrt(self.expert_count(view)) * inputs.span_root_turns
