"""Parts for the learners that follow one expert for a phase, and judge it by what it earned."""

from typing import Any

import numpy as np

from app.engine.blueprint import Advisor, Blueprint
from app.engine.compiler import Kernel, inlined
from app.engine.learners.learner import assemble
from app.engine.learners.panel import Panel, consult, experience
from app.engine.randomness import below, uniform
from app.engine.role import Role
from app.engine.seat import Seat
from app.engine.structs import Floats


class Phases(Panel):
    iteration: int = 1
    """The number of the next phase."""
    turns_left: int = 0
    counted: int = 0
    """The last turns of this phase, on which its expert is judged."""
    reward: float = 0.0
    means: Floats
    counts: Floats
    turns: Floats

    def trace(self) -> dict[str, Floats]:
        return {"M": self.means, "N": self.counts, "S": self.turns}


@inlined
def phase_is_over(me: Phases, seat: Seat, heed: bool) -> bool:
    """Enter the last turn and consult the experts. A phase's end updates its expert's mean."""
    if heed:
        loss = experience(me, seat)[1]
        me.turns_left -= 1
        if me.turns_left < me.counted:
            me.reward -= loss
        if me.turns_left == 0:
            expert, means, turns = me.followed, me.means, me.turns
            turns[expert] += me.counted
            means[expert] += me.counted / turns[expert] * (me.reward / me.counted - means[expert])
    consult(me, seat, heed, True)
    return me.turns_left == 0


@inlined
def begin_phase(me: Phases, expert: int, counted: int, settling: int = 0) -> None:
    me.iteration += 1
    me.counts[expert] += 1
    me.followed, me.reward = expert, 0.0
    me.turns_left, me.counted = settling + counted, counted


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


@inlined
def explore_or_exploit(me: Phases, seat: Seat, chance: float) -> int:
    return below(seat, len(me.means)) if uniform(seat) < chance else any_best(seat, me.means)


def in_phases(
    step: Kernel, state: type[Phases], role: Role, advisors: tuple[Advisor, ...], **fields: Any
) -> Blueprint:
    books: dict[str, Any] = {name: np.zeros(len(advisors)) for name in ("means", "counts", "turns")}
    return assemble(step, state, role, advisors, nanoseconds=5, **books, **fields)
