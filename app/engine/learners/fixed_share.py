import math
from typing import Literal

from app.engine.definitions import Blueprint
from app.engine.games import SeatView
from app.engine.kernels import Kernel, Seat
from app.engine.learners.exponential import decay
from app.engine.learners.hedge import Hedge
from app.engine.learners.learner import Learner, assemble
from app.engine.learners.panel import review, span
from app.engine.learners.weights import Mixture, draw, smallest, total
from app.fields import Positive, Probability

# Every weight stays above α/n. Below this, that no longer keeps them from underflow.
LEAST_SHARE = 1e-150


class FixedShareState(Mixture):
    eta: float
    alpha: float
    """Each is the user's, or 0."""
    share: float = 0.0
    pace: float = 0.0
    """The next update's share, and its default rate for losses in [0, 1]."""


@Kernel
def step(me: FixedShareState, seat: Seat, learn: bool) -> int:
    if learn:
        weights, losses, count = me.weights, me.losses, len(me.weights)
        review(me, seat)
        eta, best = me.eta or me.pace / span(me), smallest(losses)
        for expert in range(count):
            weights[expert] *= decay(eta * (losses[expert] - best))
        shared, kept = me.share / count, (1 - me.share) / total(weights)
        for expert in range(count):
            weights[expert] = shared + kept * weights[expert]
    # Worked out a turn ahead, these hold nothing up.
    switches = max(me.alpha, 1 / (me.seen + 2))
    me.share = me.alpha or switches
    me.pace = 2 * math.sqrt(switches * math.log(len(me.weights) / switches))
    return draw(me, seat, learn)


class FixedShare(Learner):
    """Hedge that shares out a little weight on every turn, to track a changing best expert.

    Herbster and Warmuth, "Tracking the Best Expert" (1998).

    >>> from app.local import duel, named
    >>> turncoat = named("turncoat", "opening", play=["H"] * 500, then="T")
    >>> round(duel({"kind": "fixed_share"}, turncoat, game="matching-pennies", turns=1000).score, 1)
    0.9
    """

    kind: Literal["fixed_share"] = "fixed_share"
    eta: Positive | None = None
    """The rate, per unit of payoff or cost. Left out, it is 2√(s ln(n / s)) over their range, where
    s is the larger of α and 1/t."""
    alpha: Probability | None = None
    """The share, which is best near the rate at which the best expert changes. Left out, 1/t."""

    def blueprint(self, view: SeatView) -> Blueprint:
        if self.alpha is not None and self.alpha < LEAST_SHARE:
            hedge = Hedge.model_construct(experts=self.experts, k=self.k, eta=self.eta)
            return hedge.blueprint(view)
        experts = self.build_experts(view)
        return assemble(
            step,
            FixedShareState,
            view,
            experts,
            nanoseconds=15 + 3 * len(experts),
            eta=self.eta or 0.0,
            alpha=self.alpha or 0.0,
        )
