"""What the perturbed and the lazy leader share: the size of a perturbation, and what it proves.

With a perturbation of scale σ that never shrinks, regret is at most what the last perturbation can
favour one choice by, plus for each turn the span times the chance that its costs change the
choice. That chance is at most Σ|cost| / σ for either distribution, added or subtracted. Where σ
goes by the costs seen so far, those that set a record add no more than the record itself.
"""

import math
from typing import Any

import numpy as np

from app.engine.definitions import Blueprint
from app.engine.games import Linear, SeatView, cost_game
from app.engine.games.perturbation import Perturbation
from app.engine.kernels import Floats, Kernel
from app.engine.learners.leader import Leader, LeaderState
from app.engine.results import BoundInputs
from app.fields import Positive


class RandomLeaderState(LeaderState):
    fixed_scale: float
    """1/ε, or 0 where the scale grows."""
    growth: float
    """Over experts, a scale that grows is this times their span times √t."""
    samples: Floats


class RandomLeader(Leader):
    epsilon: Positive | None = None
    """A perturbation is about 1/ε units of payoff or cost. Left out, it grows as √t."""

    def is_exponential(self, view: SeatView) -> bool:
        return False

    def with_perturbation(
        self, step: Kernel, state: type[RandomLeaderState], view: SeatView, **fields: Any
    ) -> Blueprint:
        count, peaks = self.dimension(view), self.peaks(view)
        exponential = self.is_exponential(view)
        # Edges differ in size by far, so by default each is perturbed in proportion to its own.
        units = peaks if self.asks_oracle(view) and not self.epsilon else np.ones(count)
        return self.assemble(
            step,
            state,
            view,
            fixed_scale=1 / self.epsilon if self.epsilon else 0.0,
            growth=math.sqrt(1 / (1 + math.log(count)) if exponential else count / 2),
            samples=np.zeros(count),
            peaks=peaks,
            noise=Perturbation(exponential=exponential, units=units),
            **fields,
        )

    def oblivious_bound(self, view: SeatView, inputs: BoundInputs) -> float:
        """The bound on regret against costs that do not depend on the draw."""
        count, exponential = self.dimension(view), self.is_exponential(view)
        largest_draw = 1 + math.log(count) if exponential else 1
        if self.epsilon:
            sway = cost_game(view).sway() if self.asks_oracle(view) else 1
            slides = exponential and not self.asks_oracle(view)
            exposure = inputs.span_excess if slides else inputs.span_mass
            return self.epsilon * exposure + inputs.matches * sway * largest_draw / self.epsilon
        if self.asks_oracle(view):
            records = inputs.span * (1 if isinstance(view.game, Linear) else count)
            return (count + 1) * inputs.span_root_turns + records
        rate = 2 * math.sqrt(largest_draw if exponential else 2 * count)
        return rate * inputs.span_root_turns + inputs.overshoot(view.loss_range)
