from typing import Literal

from app.engine.definitions import Blueprint
from app.engine.games import SeatView
from app.engine.kernels import Floats, Kernel, Seat, inlined
from app.engine.learners.leader import Leader, LeaderState, add_up, lead, take
from app.engine.learners.panel import consult, least
from app.engine.results import BoundInputs

# Twice the relative error of a decimal read as a float.
ROUNDING = 2.0**-52


@inlined
def _first_of_the_best(sums: Floats, sizes: Floats) -> int:
    """Totals tie when only the rounding of their terms parts them, as 0.1 + 0.2 and 0.3."""
    best = least(sums)
    for index in range(best):
        if sums[index] - sums[best] <= ROUNDING * (sizes[index] + sizes[best]):
            return index
    return best


@Kernel
def step(me: LeaderState, seat: Seat, learn: bool) -> int:
    if learn:
        add_up(me, seat)
    consult(me, seat, learn)
    if me.asks_oracle:
        return lead(me, seat, me.sums)
    return take(me, _first_of_the_best(me.sums, me.sizes))


class FollowTheLeader(Leader):
    """Takes the expert or decision with the best total so far, and the first of those on a tie.

    Kalai and Vempala, "Efficient Algorithms for Online Decision Problems" (2005).

    >>> from app.local import duel
    >>> duel({"kind": "follow_the_leader"}, "always-cooperate", turns=10).external_regret
    0.2
    """

    kind: Literal["follow_the_leader"] = "follow_the_leader"

    def asks_oracle(self, view: SeatView) -> bool:
        # Decisions that are listed are its experts, whose own totals show a tie best.
        return super().asks_oracle(view) and not view.actions

    def blueprint(self, view: SeatView) -> Blueprint:
        return self.assemble(step, LeaderState, view, draws=False)

    def regret_bound(self, view: SeatView, inputs: BoundInputs, oblivious: bool) -> float:
        return inputs.span_changes
