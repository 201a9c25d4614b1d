"""What the perturbed and the lazy leader share: the size of a perturbation, and what it proves.

With a perturbation of scale σ that never shrinks, regret is at most what the last perturbation can
favour one choice by, plus for each turn the span times the chance that its costs change the
choice. That chance is at most Σ|cost| / σ for either distribution, added or subtracted. Where σ
goes by the costs seen so far, those that set a record add no more than the record itself.
"""

import math
from typing import Any

import numpy as np

from app.engine.definitions.blueprint import Blueprint
from app.engine.games.cost_game import cost_game
from app.engine.games.linear import Linear
from app.engine.games.perturbation import Perturbation
from app.engine.games.view import Role
from app.engine.kernels.compiler import Kernel
from app.engine.kernels.structs import Floats
from app.engine.learners.leader import Leader, Race
from app.engine.results.bounds import Course
from app.fields import Positive


class Shaken(Race):
    fixed_scale: float
    """1/ε, or 0 where the scale grows."""
    growth: float
    """Over experts, a scale that grows is this times their span times √t."""
    draws: Floats


class RandomLeader(Leader):
    epsilon: Positive | None = None
    """A perturbation is about 1/ε units of payoff or cost. Left out, it grows as √t."""

    def is_exponential(self, role: Role) -> bool:
        return False

    def shaken(self, step: Kernel, race: type[Shaken], role: Role, **fields: Any) -> Blueprint:
        count, peaks, exponential = (
            self.dimension(role),
            self.peaks(role),
            self.is_exponential(role),
        )
        # Edges differ in size by far, so by default each is perturbed in proportion to its own.
        units = peaks if self.asks_oracle(role) and not self.epsilon else np.ones(count)
        return self.race(
            step,
            race,
            role,
            fixed_scale=1 / self.epsilon if self.epsilon else 0.0,
            growth=math.sqrt(1 / (1 + math.log(count)) if exponential else count / 2),
            draws=np.zeros(count),
            peaks=peaks,
            noise=Perturbation(exponential=exponential, units=units),
            **fields,
        )

    def oblivious_bound(self, role: Role, course: Course) -> float:
        """The bound on regret against costs that do not depend on the draw."""
        count, exponential = self.dimension(role), self.is_exponential(role)
        largest_draw = 1 + math.log(count) if exponential else 1
        if self.epsilon:
            sway = cost_game(role).sway() if self.asks_oracle(role) else 1
            slides = exponential and not self.asks_oracle(role)
            exposure = course.span_excess if slides else course.span_mass
            return self.epsilon * exposure + course.matches * sway * largest_draw / self.epsilon
        if self.asks_oracle(role):
            records = course.span * (1 if isinstance(role.game, Linear) else count)
            return (count + 1) * course.span_root_turns + records
        rate = 2 * math.sqrt(largest_draw if exponential else 2 * count)
        return rate * course.span_root_turns + course.overshoot(role.loss_range)
