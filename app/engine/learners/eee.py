from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from app import limits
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
from app.errors import InvalidError
from app.fields import WHOLE, Probability, Turns


class EeeState(Phases):
    """Phase i explores with chance `rate` / i^`power` up to `last`, and never after it."""

    rate: float
    power: float
    last: int
    first_length: int
    growth: int


@Kernel
def step(me: EeeState, seat: Seat, learn: bool) -> int:
    if phase_is_over(me, seat, learn):
        chance = me.rate / me.iteration**me.power if me.iteration <= me.last else 0.0
        expert = explore_or_exploit(me, seat, chance)
        begin_phase(me, expert, me.first_length + me.growth * int(me.counts[expert]))
    return follow(me, me.chosen)


class Eee(Learner):
    """SEA with a choice of how often to explore and how long to follow an expert.

    De Farias and Megiddo, "Exploration-Exploitation Tradeoffs for Experts Algorithms in Reactive
    Environments" (2004).

    >>> from app.local import duel
    >>> round(duel({"kind": "eee", "phase_length": 50}, "tit-for-tat", turns=100_000).score, 1)
    3.0
    """

    kind: Literal["eee"] = "eee"
    schedule: Literal["polynomial", "constant", "explore_then_exploit"] = "polynomial"
    """Phase i explores with chance `rate` / i^`power`; with chance `rate`; or with chance `rate`
    for the first `explore_phases`, and then never."""
    rate: Probability | None = None
    """Left out, it is 0.1 in the constant schedule and 1 in the others."""
    power: Probability | None = None
    """From 0 to 1. Left out, it is 0.5."""
    explore_phases: Turns | None = None
    """Left out, it is 10 for each expert."""
    phase_length: Turns | None = None
    """The turns in an expert's first phase. Left out, it is 1."""
    phase_growth: Annotated[int, Field(ge=0, le=limits.TURNS.most), WHOLE] | None = None
    """The turns that each of its later phases adds. Left out, it is 0 if `phase_length` is given,
    and otherwise 1."""

    @model_validator(mode="after")
    def _parameters_fit_the_schedule(self) -> Self:
        for name, schedule in (("power", "polynomial"), ("explore_phases", "explore_then_exploit")):
            if getattr(self, name) is not None and self.schedule != schedule:
                raise InvalidError(f"it belongs to the schedule {schedule!r}", name)
        return self

    def blueprint(self, view: SeatView) -> Blueprint:
        experts = self.build_experts(view)
        rate, power, last = {
            "polynomial": (1.0, 0.5, limits.TURNS.most),
            "constant": (0.1, 0.0, limits.TURNS.most),
            "explore_then_exploit": (1.0, 0.0, 10 * len(experts)),
        }[self.schedule]
        growth = 0 if self.phase_length else 1
        return in_phases(
            step,
            EeeState,
            view,
            experts,
            rate=rate if self.rate is None else self.rate,
            power=power if self.power is None else self.power,
            last=self.explore_phases or last,
            first_length=self.phase_length or 1,
            growth=growth if self.phase_growth is None else self.phase_growth,
        )
