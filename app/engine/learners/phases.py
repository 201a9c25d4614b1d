"""Parts for the learners that follow one expert for a phase, and judge it by what it earned."""

from typing import Any

from app.engine.definitions import Blueprint, Expert
from app.engine.games import SeatView
from app.engine.kernels import Floats, Kernel, Seat, below, inlined, uniform
from app.engine.learners.learner import assemble
from app.engine.learners.panel import Panel, consult, experience


class Phases(Panel):
    iteration: int = 1
    """The number of the next phase."""
    chosen: int = 0
    length: int = 0
    turns_left: int = 0
    reward: float = 0.0
    means: Floats
    counts: Floats
    turns: Floats

    def trace(self) -> dict[str, Floats]:
        books = {"M": self.means, "N": self.counts, "S": self.turns}
        return {name: values[: len(self.advice)] for name, values in books.items()}


@inlined
def begin_phase(me: Phases, chosen: int, length: int) -> None:
    me.iteration += 1
    me.counts[chosen] += 1
    me.chosen, me.length, me.turns_left, me.reward = chosen, length, length, 0.0


@inlined
def charge(me: Phases, loss: float) -> None:
    """Enter a turn of the phase. The last one updates its expert's mean."""
    me.reward -= loss
    me.turns_left -= 1
    if me.turns_left == 0:
        chosen, means, turns = me.chosen, me.means, me.turns
        turns[chosen] += me.length
        means[chosen] += me.length / turns[chosen] * (me.reward / me.length - means[chosen])


@inlined
def phase_is_over(me: Phases, seat: Seat, learn: bool) -> bool:
    """Enter what the last turn paid, and consult the experts."""
    if learn:
        charge(me, experience(me, seat)[1])
    consult(me, seat, learn, True)
    return me.turns_left == 0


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
    step: Kernel, state: type[Phases], view: SeatView, experts: list[Expert], **fields: Any
) -> Blueprint:
    fields.setdefault("nanoseconds", 5 + len(experts) / 2)
    return assemble(step, state, view, experts, **fields)
