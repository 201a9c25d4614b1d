import math
from typing import Literal

from app.engine.definitions import Blueprint
from app.engine.games import SeatView
from app.engine.kernels import Floats, Kernel, Seat
from app.engine.learners.hedge import ExponentialState, rate
from app.engine.learners.learner import Learner, assemble
from app.engine.learners.panel import experience
from app.engine.learners.weights import draw, fall_behind, weigh
from app.engine.results import BoundInputs
from app.fields import Positive


class Exp4State(ExponentialState):
    estimates: Floats
    kept: float
    strayed: float
    """The chance that noise leaves an action alone, and that it makes a given other one of it."""


@Kernel
def step(me: Exp4State, seat: Seat, learn: bool) -> int:
    if learn:
        weights, advice, estimates = me.weights, me.advice, me.estimates
        action, loss = experience(me, seat)
        chances, played = (me.strayed, me.kept), 0.0
        for expert in range(len(advice)):
            estimates[expert] = chance = chances[int(advice[expert] == action)]
            played += weights[expert] * chance
        estimate = (loss - me.low) * me.mass / played
        for expert in range(len(advice)):
            estimates[expert] *= estimate
        fall_behind(me.lags, estimates)
        weigh(weights, me.lags, rate(me))
    return draw(me, seat, learn)


class Exp4(Learner):
    """Hedge on estimated losses, for a player who learns only the loss of the action it played.

    With the game's actions as its experts it is Exp3. Auer, Cesa-Bianchi, Freund and Schapire,
    "The Nonstochastic Multiarmed Bandit Problem" (2002).

    >>> from app.local import duel
    >>> round(duel({"kind": "exp4"}, "always-cooperate", turns=10_000).score, 1)
    5.0
    """

    kind: Literal["exp4"] = "exp4"
    eta: Positive | None = None
    """The rate, per unit of payoff or cost. Left out, it is √(ln n / (tK)) over their range."""

    def blueprint(self, view: SeatView) -> Blueprint:
        experts = self.build_experts(view)
        count = len(experts)
        actions = len(view.actions) or count
        noise = view.noise if actions > 1 else 0.0
        return assemble(
            step,
            Exp4State,
            view,
            experts,
            nanoseconds=15 + 3 * count,
            eta=self.eta or 0.0,
            pace=math.sqrt(math.log(count) / actions),
            kept=1 - noise,
            strayed=noise / max(actions - 1, 1),
        )

    def regret_bound(self, view: SeatView, inputs: BoundInputs, oblivious: bool) -> float | None:
        # It cannot learn the range from costs that it never sees.
        if self.eta or not oblivious or view.loss_range is None or inputs.strays:
            return None
        count = self.expert_count(view)
        actions = len(view.actions) or count
        return 2 * math.sqrt(actions * math.log(count)) * inputs.span_root_turns
