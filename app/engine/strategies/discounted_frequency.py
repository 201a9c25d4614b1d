from collections.abc import Callable
from typing import Literal

import numpy as np
from pydantic import Field

from app.engine.definitions import Blueprint
from app.engine.games import SeatView
from app.engine.kernels import (
    Floats,
    Ints,
    Kernel,
    Seat,
    SharedFloats,
    SharedInts,
    State,
    below,
    inlined,
    uniform,
)
from app.engine.strategies.choices import Actions, Count
from app.engine.strategies.tabular import Adaptable
from app.errors import at
from app.fields import Name, Number, Probability

BEST, ANY_BEST, PROPORTIONAL = range(3)
# Left to decay, a frequency would become a subnormal number, which is many times slower.
FORGOTTEN = 1e-200


class FrequencyState(State):
    beta: float
    choose: int
    weights: SharedFloats
    """At `mine * len(tau) + theirs`."""
    bias: SharedFloats
    opening: SharedInts
    tau: Floats
    scores: Floats
    recent: Ints
    """The opponent's actions in the window, as a ring. Empty if there is no window."""
    in_window: Ints
    """How often each of its actions is in the ring."""
    slot: int = 0
    faded: float
    """What an action still weighs when it leaves the window."""


@inlined
def _count(me: FrequencyState, seat: Seat) -> None:
    tau, recent = me.tau, me.recent
    for action in range(len(tau)):
        kept = tau[action] * me.beta if tau[action] > FORGOTTEN else 0.0
        tau[action] = kept + (action == seat.theirs)
    if len(recent):
        me.in_window[seat.theirs] += 1
        if seat.turn > len(recent):
            oldest = recent[me.slot]
            me.in_window[oldest] -= 1
            # Subtraction alone would leave a trace of rounding, which could settle a tie.
            tau[oldest] = tau[oldest] - me.faded if me.in_window[oldest] else 0.0
        recent[me.slot] = seat.theirs
        me.slot = me.slot + 1 if me.slot + 1 < len(recent) else 0


@inlined
def _in_proportion(seat: Seat, scores: Floats) -> int:
    total = 0.0
    for action in range(len(scores)):
        total += max(scores[action], 0.0)
        scores[action] = total
    if total == 0:
        return below(seat, len(scores))
    mark, chosen = uniform(seat) * total, 0
    for action in range(len(scores) - 1):
        chosen += mark >= scores[action]
    return chosen


@Kernel
def step(me: FrequencyState, seat: Seat, learn: bool) -> int:
    if seat.turn > 0:
        _count(me, seat)
    if seat.turn < len(me.opening):
        return int(me.opening[seat.turn])
    tau, scores, best = me.tau, me.scores, 0
    for mine in range(len(scores)):
        score = me.bias[mine]
        for theirs in range(len(tau)):
            score += me.weights[mine * len(tau) + theirs] * tau[theirs]
        scores[mine] = score
        if score > scores[best]:
            best = mine
    if me.choose == BEST:
        return best
    if me.choose == ANY_BEST:
        highest = scores[best]
        for mine in range(len(scores)):
            scores[mine] = scores[mine] == highest
    return _in_proportion(seat, scores)


class DiscountedFrequency(Adaptable):
    """Acts on how often the opponent played each action j, recent turns counting most.

    With τ_j = Σ β^age over the turns when j was played, its action a scores
    bias[a] + Σ weights[a][j] τ_j. Example 4.2 of de Farias and Megiddo, "How to Combine Expert (or
    Novice) Advice when Actions Impact the Environment" (2003).
    """

    kind: Literal["discounted_frequency"] = "discounted_frequency"
    beta: Probability = 0.9
    """0 recalls only the last turn, and 1 counts all turns alike."""
    window: Count | None = None
    """Only this many of the last turns count. Left out, they all do."""
    weights: dict[Name, dict[Name, Number]] | None = None
    """By own action and then the opponent's, 0 where absent. Left out, they are its payoffs, so
    that it plays a best response."""
    bias: dict[Name, Number] = Field(default_factory=dict)
    """By own action, 0 where absent. It sets a threshold, or settles ties."""
    choose: Literal["best", "any_best", "proportional"] = "best"
    """The first action of the highest score, a random one of those, or any action with a chance
    in proportion to its score if that is positive."""
    opening: Actions = Field(default_factory=list)
    """What it plays on the first turns, while it only counts."""

    def blueprint(self, view: SeatView) -> Blueprint:
        view = self.adapted(view)
        weights = view.matrix()[..., 0]
        mine, theirs = weights.shape
        if self.weights is not None:
            weights = np.zeros((mine, theirs))
            for own, row in self.weights.items():
                with at("weights", own):
                    weights[view.action(own)] = _vector(row, view.their_action, theirs)
        with at("bias"):
            bias = _vector(self.bias, view.action, mine)
        with at("opening"):
            opening = np.array([view.action(name) for name in self.opening], np.int64)
        state = FrequencyState(
            beta=self.beta,
            choose={"best": BEST, "any_best": ANY_BEST, "proportional": PROPORTIONAL}[self.choose],
            weights=weights.flatten(),
            bias=bias,
            opening=opening,
            tau=np.zeros(theirs),
            scores=np.zeros(mine),
            recent=np.zeros(self.window or 0, np.int64),
            in_window=np.zeros(theirs, np.int64),
            faded=self.beta ** (self.window or 0),
        )
        cost = 8 + weights.size
        return Blueprint(step, state, draws=self.choose != "best", nanoseconds=cost)


def _vector(by_name: dict[str, float], index: Callable[[str], int], length: int) -> Floats:
    vector = np.zeros(length)
    for name, value in by_name.items():
        vector[index(name)] = value
    return vector
