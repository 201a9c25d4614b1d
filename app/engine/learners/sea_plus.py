import math
from typing import Literal

from app.engine.blueprint import Blueprint
from app.engine.compiler import Kernel
from app.engine.learners.learner import Learner
from app.engine.learners.panel import follow, span
from app.engine.learners.phases import Phases, any_best, begin_phase, in_phases, phase_is_over
from app.engine.role import Role
from app.engine.seat import Seat


@Kernel
def step(me: Phases, seat: Seat, heed: bool) -> int:
    if phase_is_over(me, seat, heed):
        hopes, turns = me.weights, me.turns
        for expert in range(len(hopes)):
            doubt = math.sqrt(math.log(me.seen + 2) / turns[expert])
            hopes[expert] = me.means[expert] + 0.06 * span(me) * doubt
        expert = any_best(seat, hopes)
        begin_phase(me, expert, 10 + int(me.counts[expert]))
    return follow(me, me.followed)


class SeaPlus(Learner):
    """SEA that explores by optimism instead of by chance."""

    kind: Literal["sea_plus"] = "sea_plus"

    def blueprint(self, role: Role) -> Blueprint:
        return in_phases(step, Phases, role, self.advisors(role))
