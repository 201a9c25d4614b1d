import math
from typing import Literal

import numpy as np

from app.engine.definitions import Blueprint
from app.engine.games import SeatView
from app.engine.kernels import Floats, Kernel, Seat, SharedFloats, inlined, uniform
from app.engine.learners.learner import Learner
from app.engine.learners.panel import consult, follow, review, span
from app.engine.learners.phases import (
    Phases,
    any_best,
    begin_phase,
    charge,
    in_phases,
)
from app.engine.learners.planner import Planner, new_planner, observe, plan

# Chosen with benchmarks/sea_plus.py. Every size is a share of the game's own payoffs.
BUDGET = 0.11
# Keeps a budget growing even while the best mean is the best payoff of the game.
LEAST_HEADROOM = 0.08
# An outcome that is good for both is worth a long wait for an opponent that is slow to trust.
MUTUAL_BUDGET = 1.5
# A trial that has begun goes on longer, so that a budget is spent in a few long trials.
PERSISTENCE = 3.0
PLANNER_BUDGET = 0.42
OPTIMISM = 0.25


class SeaPlusState(Phases):
    """The candidates for a phase are the experts and then, if the game has one, the planner."""

    planner: Planner
    mutual: SharedFloats
    """What each action can give both sides at once. A cost game has none."""
    hopes: Floats
    """Each candidate's mean with its bonus, less the best mean."""
    par: float = 0.0
    """The loss in a turn that the planner hopes for where it has not been."""

    def trace(self) -> dict[str, Floats]:
        count = len(self.advice)
        figures = super().trace() | {"hope": self.hopes[:count]}
        if self.planner.replies:
            figures["planner_M"] = np.full(count, self.means[count])
            figures["planner_S"] = np.full(count, self.turns[count])
        return figures


def _mutual_shares(view: SeatView) -> Floats:
    """For each action, the largest share of their own payoff ranges that both sides can get."""
    if view.payoffs is None:
        return np.zeros(0)
    gains = view.payoffs - view.payoffs.min(axis=(0, 1))
    ranges = gains.max(axis=(0, 1))
    shares: Floats = (gains / np.where(ranges > 0, ranges, 1)).min(axis=2).max(axis=1)
    return shares


@inlined
def _choose(me: SeaPlusState, seat: Seat) -> int:
    hopes, means, turns, count = me.hopes, me.means, me.turns, len(me.advice)
    best, earned, seen = -np.inf, 0.0, max(me.seen, 1)
    for candidate in range(len(hopes)):
        earned += turns[candidate] * means[candidate] / seen
        if turns[candidate]:
            best = max(best, means[candidate])
    best, standing = (best, (best + me.high) / span(me)) if me.seen else (0.0, 0.0)
    headroom = 1 - standing + LEAST_HEADROOM
    for_experts = span(me) * math.sqrt((me.seen + 1) / count)
    for candidate in range(len(hopes)):
        mean = means[candidate]
        if candidate < count:
            mutual = me.mutual[me.advice[candidate]] if len(me.mutual) else 0.0
            allowed = (BUDGET * headroom + MUTUAL_BUDGET * max(mutual - standing, 0)) * for_experts
        else:
            # This starts at 0, so the opening goes to the advice that is best for both sides.
            allowed = PLANNER_BUDGET * headroom * span(me) * math.sqrt(me.seen)
        if turns[candidate] == 0:
            mean = -me.totals[candidate] / seen if candidate < count else earned
        if candidate == me.chosen and me.seen:
            allowed *= PERSISTENCE
        # The draw breaks ties, so that the order of the experts never matters.
        allowed *= 1 + 1e-6 * uniform(seat)
        hopes[candidate] = mean - best + allowed / (turns[candidate] + 1)
    me.par = -earned - OPTIMISM * (-earned - me.low) if me.seen else (me.low + me.high) / 2
    return any_best(seat, hopes)


@inlined
def _backer(me: SeaPlusState, action: int) -> int:
    """An expert that advises an action: the one last followed, or else the most hopeful."""
    if me.advice[me.followed] == action:
        return me.followed
    advice, hopes, backer, highest = me.advice, me.hopes, 0, -np.inf
    for expert in range(len(advice)):
        if (advice[expert] == action) & (hopes[expert] > highest):
            backer, highest = expert, hopes[expert]
    return backer


@Kernel
def step(me: SeaPlusState, seat: Seat, learn: bool) -> int:
    planner, advice = me.planner, me.advice
    if learn:
        review(me, seat)
        charge(me, me.losses[me.followed])
    # A learner among the experts is judged on its own phases, so it must learn from those alone.
    # A lone expert is followed in the planner's phases too.
    consult(me, seat, learn and (me.chosen < len(advice) or len(advice) == 1), True)
    if me.turns_left == 0:
        begin_phase(me, _choose(me, seat), int(2.4 + math.sqrt(me.seen) / 18))
    if planner.replies:
        if seat.turn:
            observe(planner, seat, learn)
        offered = 0
        for expert in range(len(advice)):
            offered |= 1 << advice[expert]
        action = plan(planner, seat, offered, me.par)
        if me.chosen == len(advice):
            return follow(me, _backer(me, action))
    return follow(me, me.chosen)


class SeaPlus(Learner):
    """The recommended learner against an opponent that reacts. It keeps SEA's long-run guarantee.

    It gives each phase to the best mean so far, plus a bonus that makes every expert's trials recur
    and lengthen, most of all where its advice could pay both sides more. A planner competes for
    phases too: it learns how the opponent answers the last few outcomes, and picks among the
    experts' advice turn by turn. Our own extension of de Farias and Megiddo, "How to Combine Expert
    (or Novice) Advice when Actions Impact the Environment" (2003).

    >>> from app.local import duel
    >>> round(duel({"kind": "sea_plus"}, "tit-for-tat", turns=1000).score, 1)
    2.9
    """

    kind: Literal["sea_plus"] = "sea_plus"

    def blueprint(self, view: SeatView) -> Blueprint:
        experts, planner = self.build_experts(view), new_planner(view)
        candidates = len(experts) + (planner.replies > 0)
        return in_phases(
            step,
            SeaPlusState,
            view,
            experts,
            nanoseconds=10 + 2 * len(experts) + len(view.actions) * planner.replies / 4,
            planner=planner,
            mutual=_mutual_shares(view),
            **{name: np.zeros(candidates) for name in ("hopes", "means", "counts", "turns")},
        )
