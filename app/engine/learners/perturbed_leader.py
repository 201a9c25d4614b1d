import math
from typing import Literal

from app.engine.definitions import Blueprint
from app.engine.games import Linear, SeatView
from app.engine.games.perturbation import draw
from app.engine.kernels import Kernel, Seat, draw_bits
from app.engine.learners.leader import add_up, lead
from app.engine.learners.panel import consult, span
from app.engine.learners.random_leader import RandomLeader, RandomLeaderState
from app.engine.results import BoundInputs


class PerturbedLeaderState(RandomLeaderState):
    refresh: bool


@Kernel
def step(me: PerturbedLeaderState, seat: Seat, learn: bool) -> int:
    noise, samples, sums, scores = me.noise, me.samples, me.sums, me.scores
    if learn:
        add_up(me, seat)
    consult(me, seat, learn)
    if me.refresh or seat.turn == 0:
        noise.key = draw_bits(seat)
        # A search draws for itself, and only adds: that keeps it clear of negative cycles.
        for index in range(len(scores)):
            samples[index] = -draw(noise, index) if noise.exponential else draw(noise, index)
    size = 1.0 if me.asks_oracle else me.growth * span(me)
    noise.scale = scale = me.fixed_scale or size * math.sqrt(me.seen + 1)
    for index in range(len(scores)):
        scores[index] = sums[index] + scale * noise.units[index] * samples[index]
    return lead(me, seat, sums if me.on_paths else scores)


class PerturbedLeader(RandomLeader):
    """Follows the leader after a random head start for each expert, which keeps it from flapping.

    Kalai and Vempala, "Efficient Algorithms for Online Decision Problems" (2005).

    >>> from app.local import duel
    >>> duel({"kind": "perturbed_leader"}, "random", turns=10_000).external_regret < 0.01
    True
    """

    kind: Literal["perturbed_leader"] = "perturbed_leader"
    perturbation: Literal["exponential", "uniform"] | None = None
    """Left out, it is uniform over a graph's paths and exponential elsewhere.

    A uniform draw is added to a total. An exponential one is subtracted, but added to an edge's.
    """
    refresh: bool = False
    """Draw afresh on every turn, instead of once."""

    def is_exponential(self, view: SeatView) -> bool:
        if self.perturbation is None:
            return not self.on_paths(view)
        return self.perturbation == "exponential"

    def blueprint(self, view: SeatView) -> Blueprint:
        redraws = self.refresh and not self.on_paths(view)
        per_entry = redraws * (8 if self.is_exponential(view) else 2)
        return self.with_perturbation(
            step, PerturbedLeaderState, view, per_entry=per_entry, refresh=self.refresh
        )

    def oracle_nanoseconds(self, view: SeatView) -> float:
        # A large perturbation hides what a search aims by.
        return super().oracle_nanoseconds(view) * (8 if self.epsilon and self.on_paths(view) else 1)

    def regret_bound(self, view: SeatView, inputs: BoundInputs, oblivious: bool) -> float | None:
        return self.oblivious_bound(view, inputs) if oblivious or self.refresh else None

    def changes_bound(self, view: SeatView, inputs: BoundInputs, oblivious: bool) -> float | None:
        if self.refresh or not oblivious:
            return None
        if self.is_exponential(view) and not self.asks_oracle(view):
            if self.epsilon:
                return self.epsilon * inputs.excess
            if not inputs.overshoot(view.loss_range):
                largest_draw = 1 + math.log(self.dimension(view))
                return 3 * math.sqrt(largest_draw * inputs.turns * inputs.matches)
        # One entry's growth can pass the lead along many of a linear game's decisions.
        if self.epsilon and not (self.asks_oracle(view) and isinstance(view.game, Linear)):
            return self.epsilon * inputs.mass
        return None
