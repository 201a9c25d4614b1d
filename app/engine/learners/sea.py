from typing import Literal

from app.engine.definitions import Blueprint
from app.engine.games import SeatView
from app.engine.kernels import Kernel, Seat
from app.engine.learners.learner import Learner
from app.engine.learners.panel import follow
from app.engine.learners.phases import (
    Phases,
    begin_phase,
    explore_or_exploit,
    in_phases,
    phase_is_over,
)


@Kernel
def step(me: Phases, seat: Seat, learn: bool) -> int:
    if phase_is_over(me, seat, learn):
        expert = explore_or_exploit(me, seat, 1 / me.iteration)
        # Phases of 1, 2, …, N turns give the last the paper's weight in M, which is 2 / (N + 1).
        begin_phase(me, expert, int(me.counts[expert]) + 1)
    return follow(me, me.chosen)


class Sea(Learner):
    """The Strategic Experts Algorithm, exactly as published.

    It follows one expert for a phase, a turn longer each time that expert is chosen, and judges it
    by what it really earned. De Farias and Megiddo, "How to Combine Expert (or Novice) Advice when
    Actions Impact the Environment" (2003), section 2.

    >>> from app.local import duel
    >>> round(duel({"kind": "sea"}, "tit-for-tat", turns=100_000).score, 1)
    2.5
    """

    kind: Literal["sea"] = "sea"

    def blueprint(self, view: SeatView) -> Blueprint:
        return in_phases(step, Phases, view, self.build_experts(view))
