import math
from typing import Literal

from app.engine.blueprint import Blueprint
from app.engine.compiler import Kernel
from app.engine.fields import Positive
from app.engine.learners.learner import Learner, assemble
from app.engine.learners.panel import Panel, consult, follow, review, soften, span
from app.engine.randomness import weighted
from app.engine.role import Role
from app.engine.seat import Seat


class Rate(Panel):
    eta: float


@Kernel
def step(me: Rate, seat: Seat, heed: bool) -> int:
    if heed:
        review(me, seat)
        eta = me.eta or 2 * math.sqrt(math.log(len(me.totals)) / (me.seen + 1)) / span(me)
        soften(me.weights, me.totals, eta)
    consult(me, seat, heed)
    return follow(me, weighted(seat, me.weights))


class Hedge(Learner):
    """Follows each expert with a chance that falls exponentially in its total loss.

    Freund and Schapire, "Adaptive Game Playing Using Multiplicative Weights" (1999).
    """

    kind: Literal["hedge"] = "hedge"
    eta: Positive | None = None
    """The rate, per unit of payoff or cost. Left out, it is 2√(ln n / t) over their range."""

    def blueprint(self, role: Role) -> Blueprint:
        advisors = self.advisors(role)
        cost = 15 + 4 * len(advisors)
        return assemble(step, Rate, role, advisors, nanoseconds=cost, eta=self.eta or 0.0)
