from typing import Literal

from app.engine.definitions.blueprint import Blueprint
from app.engine.games.view import Role
from app.engine.kernels.compiler import Kernel, inlined
from app.engine.kernels.state import Seat
from app.engine.kernels.structs import Floats
from app.engine.learners.leader import Leader, Race, add_up, lead, take
from app.engine.learners.panel import consult, least
from app.engine.results.bounds import Course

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
def step(me: Race, seat: Seat, heed: bool) -> int:
    if heed:
        add_up(me, seat)
    consult(me, seat, heed)
    if me.asks_oracle:
        return lead(me, seat, me.sums)
    return take(me, seat, _first_of_the_best(me.sums, me.sizes))


class FollowTheLeader(Leader):
    """Takes the expert or decision with the best total so far, and the first of those on a tie.

    Kalai and Vempala, "Efficient Algorithms for Online Decision Problems" (2005).
    """

    kind: Literal["follow_the_leader"] = "follow_the_leader"

    def asks_oracle(self, role: Role) -> bool:
        # Decisions that are listed are its experts, whose own totals show a tie best.
        return super().asks_oracle(role) and not role.actions

    def blueprint(self, role: Role) -> Blueprint:
        return self.race(step, Race, role, deterministic=True)

    def regret_bound(self, role: Role, course: Course, oblivious: bool) -> float:
        return course.span_changes
