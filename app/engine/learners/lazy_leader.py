import math
from typing import Literal

import numpy as np

from app.engine.definitions import Blueprint
from app.engine.games import Linear, SeatView
from app.engine.games.perturbation import draw
from app.engine.games.referee import referee_of
from app.engine.kernels import Floats, Kernel, Seat, SharedFloats, draw_bits, inlined
from app.engine.learners.leader import add_up, lead
from app.engine.learners.panel import consult, follow
from app.engine.learners.random_leader import RandomLeader, RandomLeaderState
from app.engine.results import BoundInputs

# A new spacing may cost a call, so one that grows with the costs keeps ahead by this factor.
HEADROOM = 1.25


class LazyLeaderState(RandomLeaderState):
    horizon: int = 1
    """A power of 2 past the turns seen. A spacing that grows is its root times the reach."""
    reaches: Floats
    points: Floats
    """The sums, each rounded up to its own randomly shifted grid."""
    held: Floats
    """For each entry, how much more of it the decision takes than any decision must."""
    lowest: SharedFloats


@inlined
def _widen(me: LazyLeaderState) -> bool:
    """Keep the spacings up with the time and the costs, and say whether any changed."""
    reaches, units, changes = me.reaches, me.noise.units, 0
    size = 1.0 if me.asks_oracle else me.growth * max(me.high - me.low, 0.0)
    for index in range(len(reaches)):
        reach, wanted = reaches[index], size * units[index]
        reaches[index] = HEADROOM * wanted if wanted > reach else reach
        changes += wanted > reach
    if me.seen >= me.horizon:
        me.horizon *= 2
        return True
    return changes > 0


@inlined
def _round_up(me: LazyLeaderState, latest: Floats, afresh: bool) -> bool:
    """Move the points past the sums, and say whether another decision might now be better."""
    sums, points, reaches, samples, held = me.sums, me.points, me.reaches, me.samples, me.held
    root, chance, in_doubt = math.sqrt(me.horizon), 1.0 * afresh, False
    for index in range(len(sums)):
        spacing, point, total = root * reaches[index], points[index], sums[index]
        if chance < 1 and latest[index]:
            chance += abs(latest[index]) / spacing
        if afresh or total > point or total <= point - spacing:
            steps = samples[index] + np.ceil(total / spacing - samples[index])
            points[index] = max(steps * spacing, total) if spacing else total
            in_doubt |= points[index] < point or (points[index] > point and held[index] > 0)
    me.allowance += min(chance, 1.0)
    return in_doubt


@inlined
def _hold(me: LazyLeaderState, seat: Seat) -> None:
    held, lowest = me.held, me.lowest
    for index in range(len(held)):
        held[index] = 0.0
    if me.on_paths:
        for edge in me.path[1 : 1 + me.path[0]]:
            held[edge] = 1.0
    elif me.asks_oracle:
        vector = referee_of(seat).vectors[me.followed * len(held) :]
        for index in range(len(held)):
            held[index] = vector[index] - lowest[index]
    else:
        held[me.followed] = 1.0


@Kernel
def step(me: LazyLeaderState, seat: Seat, learn: bool) -> int:
    first = seat.turn == 0
    if learn:
        add_up(me, seat)
    consult(me, seat, learn)
    if first:
        me.noise.key = draw_bits(seat)
        for index in range(len(me.samples)):
            me.samples[index] = draw(me.noise, index)
    latest = referee_of(seat).costs if me.asks_oracle else me.losses
    if learn or first:
        widened = not me.fixed_scale and _widen(me)
        if _round_up(me, latest, widened or first) or first:
            lead(me, seat, me.points)
            _hold(me, seat)
    return int(np.int64(me.path.ctypes.data)) if me.on_paths else follow(me, me.followed)


class LazyLeader(RandomLeader):
    """Rounds the totals up to a random grid, and asks the oracle only when that could matter.

    Its expected cost is that of the uniform perturbed leader. Kalai and Vempala, "Efficient
    Algorithms for Online Decision Problems" (2005).

    >>> from app.local import duel, named
    >>> game = {"kind": "expert_costs", "actions": ["a", "b"]}
    >>> costs = named("costs", "random_costs")
    >>> duel({"kind": "lazy_leader"}, costs, game=game, turns=10_000).oracle_calls < 500
    True
    """

    kind: Literal["lazy_leader"] = "lazy_leader"

    def blueprint(self, view: SeatView) -> Blueprint:
        count, game = self.dimension(view), view.game
        return self.with_perturbation(
            step,
            LazyLeaderState,
            view,
            per_entry=1,
            reaches=np.full(count, 1 / self.epsilon if self.epsilon else 0.0),
            points=np.zeros(count),
            held=np.zeros(count),
            lowest=game.vectors.min(axis=0) if isinstance(game, Linear) else np.empty(0),
        )

    def regret_bound(self, view: SeatView, inputs: BoundInputs, oblivious: bool) -> float | None:
        return self.oblivious_bound(view, inputs) if oblivious else None

    def calls_bound(self, view: SeatView, inputs: BoundInputs, oblivious: bool) -> float | None:
        return inputs.oracle_allowance if oblivious else None

    def changes_bound(self, view: SeatView, inputs: BoundInputs, oblivious: bool) -> float | None:
        return inputs.oracle_allowance - inputs.matches if oblivious else None
