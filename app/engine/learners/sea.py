from typing import Literal

import numpy as np

from app.engine.blueprint import Blueprint
from app.engine.compiler import Kernel, inlined
from app.engine.learners.learner import Learner, assemble
from app.engine.learners.panel import Panel, consult, experience, follow
from app.engine.randomness import below, uniform
from app.engine.role import Role
from app.engine.seat import Seat
from app.engine.structs import Floats


class Phases(Panel):
    iteration: int = 0
    turns_left: int = 0
    reward: float = 0.0
    means: Floats
    counts: Floats

    def trace(self) -> dict[str, Floats]:
        return {"M": self.means, "N": self.counts}


@inlined
def any_best(seat: Seat, values: Floats) -> int:
    """An index of the largest value, drawn uniformly among those that tie."""
    best, ties = 0, 1
    for index in range(1, len(values)):
        if values[index] > values[best]:
            best, ties = index, 1
        elif values[index] == values[best]:
            ties += 1
            if below(seat, ties) == 0:
                best = index
    return best


@Kernel
def step(me: Phases, seat: Seat, heed: bool) -> int:
    expert, means, counts = me.followed, me.means, me.counts
    if heed:
        me.reward -= experience(me, seat)[1]
        me.turns_left -= 1
        if me.turns_left == 0:
            means[expert] += 2 * (me.reward / counts[expert] - means[expert]) / (counts[expert] + 1)
    consult(me, seat, heed, True)
    if me.turns_left == 0:
        me.iteration += 1
        explores = uniform(seat) * me.iteration < 1
        expert = below(seat, len(means)) if explores else any_best(seat, means)
        counts[expert] += 1
        me.turns_left, me.reward = int(counts[expert]), 0.0
    return follow(me, expert)


class Sea(Learner):
    """The Strategic Experts Algorithm, exactly as published.

    It follows one expert for a phase, a turn longer each time that expert is chosen, and judges it
    by what it really earned. De Farias and Megiddo, "How to Combine Expert (or Novice) Advice when
    Actions Impact the Environment" (2003), section 2.
    """

    kind: Literal["sea"] = "sea"

    def blueprint(self, role: Role) -> Blueprint:
        advisors = self.advisors(role)
        means, counts = np.zeros(len(advisors)), np.zeros(len(advisors))
        return assemble(step, Phases, role, advisors, nanoseconds=5, means=means, counts=counts)
