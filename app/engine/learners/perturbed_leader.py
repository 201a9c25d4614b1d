import math
from typing import Literal

import numpy as np

from app.engine.blueprint import Blueprint
from app.engine.compiler import Kernel
from app.engine.fields import Positive
from app.engine.games.shortest_path import ShortestPath
from app.engine.learners.leader import Leader, Race, add_up, lead
from app.engine.learners.panel import consult, span
from app.engine.randomness import uniform
from app.engine.role import Role
from app.engine.seat import Seat
from app.engine.structs import Floats
from app.errors import InvalidError


class Perturbed(Race):
    epsilon: float
    exponential: bool
    refresh: bool
    draws: Floats
    """The perturbation at ε = 1."""


@Kernel
def step(me: Perturbed, seat: Seat, heed: bool) -> int:
    draws, sums, scores = me.draws, me.sums, me.scores
    if heed:
        add_up(me, seat)
    consult(me, seat, heed)
    if me.refresh or seat.turn == 0:
        for index in range(len(draws)):
            draws[index] = math.log(1 - uniform(seat)) if me.exponential else uniform(seat)
    spread = 1 / (1 + math.log(len(draws))) if me.exponential else len(draws) / 2
    scale = 1 / me.epsilon if me.epsilon else span(me) * math.sqrt((me.seen + 1) * spread)
    for index in range(len(draws)):
        scores[index] = sums[index] + scale * draws[index]
    return lead(me, seat, scores)


class PerturbedLeader(Leader):
    """Follows the leader after a random head start for each expert, which keeps it from flapping.

    Kalai and Vempala, "Efficient Algorithms for Online Decision Problems" (2005).
    """

    kind: Literal["perturbed_leader"] = "perturbed_leader"
    epsilon: Positive | None = None
    """A perturbation is about 1/ε units of payoff or cost. Left out, it grows as √t."""
    perturbation: Literal["exponential", "uniform"] | None = None
    """Left out, it is uniform over a graph's paths and exponential elsewhere."""
    refresh: bool = False
    """Draw afresh on every turn, instead of once."""

    def blueprint(self, role: Role) -> Blueprint:
        on_paths = self.asks_oracle(role) and isinstance(role.game, ShortestPath)
        if on_paths and self.perturbation == "exponential":
            raise InvalidError("it could make a negative cycle: use 'uniform'", "perturbation")
        return self.race(
            step,
            Perturbed,
            role,
            epsilon=self.epsilon or 0.0,
            exponential=not on_paths and self.perturbation != "uniform",
            refresh=self.refresh,
            draws=np.zeros(self.dimension(role)),
        )
