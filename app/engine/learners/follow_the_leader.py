from typing import Literal

from app.engine.blueprint import Blueprint
from app.engine.compiler import Kernel
from app.engine.learners.leader import Leader, Race, add_up, lead
from app.engine.learners.panel import consult
from app.engine.role import Role
from app.engine.seat import Seat


@Kernel
def step(me: Race, seat: Seat, heed: bool) -> int:
    if heed:
        add_up(me, seat)
    consult(me, seat, heed)
    return lead(me, seat, me.sums)


class FollowTheLeader(Leader):
    """Takes the expert or decision with the best total so far, and the first of those on a tie.

    Kalai and Vempala, "Efficient Algorithms for Online Decision Problems" (2005).
    """

    kind: Literal["follow_the_leader"] = "follow_the_leader"

    def blueprint(self, role: Role) -> Blueprint:
        return self.race(step, Race, role, deterministic=True)
