import math
from typing import Literal

import numpy as np

from app.engine.definitions import Blueprint
from app.engine.games import SeatView
from app.engine.kernels import Floats, Kernel, Seat, inlined
from app.engine.learners.learner import Learner, assemble
from app.engine.learners.panel import review
from app.engine.learners.weights import Mixture, draw, excess, fall_behind, total, weigh
from app.engine.results import BoundInputs


class AdaHedgeState(Mixture):
    lags: Floats
    log_count: float
    gap: float = 0.0
    """Δ: by how much the mixture's losses have exceeded the mix losses."""

    def trace(self) -> dict[str, Floats]:
        return super().trace() | {"lag": self.lags, "gap": np.full(len(self.lags), self.gap)}


@inlined
def _rate(me: AdaHedgeState) -> float:
    # At Δ = 0 the rate is infinite, and this one leaves weight on none but the leaders too.
    return me.log_count / max(me.gap, 1e-300)


@Kernel
def step(me: AdaHedgeState, seat: Seat, learn: bool) -> int:
    if learn:
        weights, lags = me.weights, me.lags
        review(me, seat)
        shortfall = excess(me, fall_behind(lags, me.losses))
        if me.gap:
            # The mix loss comes of how the mass changes at the old rate.
            weigh(weights, lags, _rate(me))
            shortfall += math.log(total(weights) / me.mass) * (me.gap / me.log_count)
        me.gap += max(shortfall, 0.0)
        weigh(weights, lags, _rate(me))
    return draw(me, seat, learn)


class AdaHedge(Learner):
    """Hedge with a rate that tunes itself: it follows the leader for as long as that works.

    De Rooij, van Erven, Grünwald and Koolen, "Follow the Leader If You Can, Hedge If You Must"
    (2014).

    >>> from app.local import duel
    >>> round(duel({"kind": "ada_hedge"}, "always-cooperate").score, 1)
    5.0
    """

    kind: Literal["ada_hedge"] = "ada_hedge"

    def blueprint(self, view: SeatView) -> Blueprint:
        experts = self.build_experts(view)
        cost, log_count = 15 + 3.5 * len(experts), math.log(len(experts))
        return assemble(step, AdaHedgeState, view, experts, nanoseconds=cost, log_count=log_count)

    def regret_bound(self, view: SeatView, inputs: BoundInputs, oblivious: bool) -> float | None:
        """Theorem 6 of the paper, with each turn's variance at its largest."""
        log_count = math.log(self.expert_count(view))
        return math.sqrt(log_count) * inputs.span_root_turns + (2 + 4 / 3 * log_count) * inputs.span
