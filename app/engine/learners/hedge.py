import math
from typing import Literal

from app.engine.definitions import Blueprint
from app.engine.games import SeatView
from app.engine.kernels import Floats, Kernel, Seat, inlined
from app.engine.learners.learner import Learner, assemble
from app.engine.learners.panel import experience, review, span
from app.engine.learners.weights import Mixture, draw, fall_behind, smallest, weigh
from app.engine.results import BoundInputs
from app.fields import Positive


class ExponentialState(Mixture):
    """Weights that fall exponentially in each expert's lag behind the leader."""

    lags: Floats
    eta: float
    """The user's rate, or 0."""
    pace: float
    """The default rate on the first turn, for losses in [0, 1]."""

    def trace(self) -> dict[str, Floats]:
        return super().trace() | {"lag": self.lags}


class HedgeState(ExponentialState):
    turns: Floats
    means: Floats

    def trace(self) -> dict[str, Floats]:
        return super().trace() | {"M": -self.means, "S": self.turns}


@inlined
def rate(me: ExponentialState) -> float:
    return me.eta or me.pace / (math.sqrt(me.seen + 1) * span(me))


@Kernel
def step(me: ExponentialState, seat: Seat, learn: bool) -> int:
    if learn:
        review(me, seat)
        fall_behind(me.lags, me.losses)
        weigh(me.weights, me.lags, rate(me))
    return draw(me, seat, learn)


@Kernel
def step_on_achieved(me: HedgeState, seat: Seat, learn: bool) -> int:
    if learn:
        lags, turns, means, followed = me.lags, me.turns, me.means, me.followed
        loss = experience(me, seat)[1]
        turns[followed] += 1
        means[followed] += (loss - means[followed]) / turns[followed]
        for expert in range(len(lags)):
            lags[expert] = means[expert] if turns[expert] else me.low
        best, seen = smallest(lags), me.seen
        for expert in range(len(lags)):
            lags[expert] = (lags[expert] - best) * seen
        weigh(me.weights, lags, rate(me))
    return draw(me, seat, learn)


class Hedge(Learner):
    """Follows each expert with a chance that falls exponentially in its total loss.

    Freund and Schapire, "Adaptive Game Playing Using Multiplicative Weights" (1999).

    >>> from app.local import duel
    >>> round(duel({"kind": "hedge"}, "tit-for-tat", turns=10_000).policy_regret, 1)
    2.0
    """

    kind: Literal["hedge"] = "hedge"
    eta: Positive | None = None
    """The rate, per unit of payoff or cost. Left out, it is 2√(ln n / t) over their range."""
    credit: Literal["advice", "followed"] = "advice"
    """What an expert is judged by: its advice on every turn, or the average that it achieved when
    followed, as in footnote 2 of de Farias and Megiddo (2003)."""

    def blueprint(self, view: SeatView) -> Blueprint:
        experts = self.build_experts(view)
        cost, pace = 10 + 2.5 * len(experts), 2 * math.sqrt(math.log(len(experts)))
        on_advice = self.credit == "advice"
        kernel, state = (step, ExponentialState) if on_advice else (step_on_achieved, HedgeState)
        return assemble(
            kernel, state, view, experts, nanoseconds=cost, eta=self.eta or 0, pace=pace
        )

    def regret_bound(self, view: SeatView, inputs: BoundInputs, oblivious: bool) -> float | None:
        if self.credit != "advice":
            return None
        log_count = math.log(self.expert_count(view))
        if self.eta:
            return self.eta * inputs.span_squared_turns / 8 + inputs.matches * log_count / self.eta
        return math.sqrt(log_count) * inputs.span_root_turns + inputs.overshoot(view.loss_range)
