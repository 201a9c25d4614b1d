"""What the leaders share: a vector of totals, and an oracle that finds the best choice for it.

With experts the vector has an entry for each. Left without them in a linear or a graph game, a
leader works on the cost vector itself and asks the game's oracle.
"""

from typing import Any

import numpy as np

from app.engine.definitions import Blueprint, Strategy
from app.engine.games import Linear, SeatView, ShortestPath, cost_game
from app.engine.games.dijkstra import NO_GRAPH, Graph, aim, heaviest_path_bound, shortest_path
from app.engine.games.perturbation import UNPERTURBED, Perturbation
from app.engine.games.referee import best_listed, referee_of
from app.engine.kernels import Floats, Ints, Kernel, Seat, SharedFloats, inlined, struct_at
from app.engine.learners.learner import Learner, assemble
from app.engine.learners.panel import Panel, follow, least, review
from app.engine.results import BoundInputs


class LeaderState(Panel):
    is_leader: bool = True
    asks_oracle: bool
    on_paths: bool
    calls: int = 0
    allowance: float = 0.0
    changes: int = 0
    """Of the expert followed."""

    sums: Floats
    peaks: Floats
    """The largest size of each entry so far, or of the declared range."""
    noise: Perturbation

    # Over listed choices alone.
    scores: Floats
    """What the leader was last chosen by: the sums, with any perturbation."""
    carries: Floats
    """What rounding has taken from the sums."""
    sizes: Floats
    widths: SharedFloats
    """In a linear game, how far the decisions differ in each entry."""

    # Over paths alone.
    graph: Graph
    path: Ints

    def trace(self) -> dict[str, Floats]:
        return {"totals": self.totals}


@inlined
def absorb(me: LeaderState, seat: Seat) -> None:
    latest = referee_of(seat).costs if me.asks_oracle else me.losses
    sums, peaks = me.sums, me.peaks
    if me.on_paths:
        for index in range(len(sums)):
            sums[index] += latest[index]
            peaks[index] = max(peaks[index], latest[index])
        return
    carries, sizes = me.carries, me.sizes
    for index in range(len(sums)):
        size, owed = abs(latest[index]), latest[index] + carries[index]
        total = sums[index] + owed
        carries[index] = owed - (total - sums[index])
        sums[index], peaks[index] = total, max(peaks[index], size)
        sizes[index] += size


@inlined
def add_up(me: LeaderState, seat: Seat) -> None:
    review(me, seat)
    absorb(me, seat)


@inlined
def _widest_gap(me: LeaderState) -> float:
    """The most by which two of the oracle's decisions can have differed in cost on a turn."""
    if me.on_paths:
        return heaviest_path_bound(me.graph, me.peaks)
    total = 0.0
    for index in range(len(me.widths)):
        total += me.widths[index] * me.peaks[index]
    return total


@inlined
def last_figures(
    block: Ints, seat: Seat, span: float, changes: float
) -> tuple[float, float, float, float, float]:
    """For the ledger: mass, calls and allowance, and its own span or changes where they differ."""
    me, mass = struct_at(block, 0, LeaderState), 0.0
    absorb(me, seat)
    for size in me.sums if me.on_paths else me.sizes:
        mass += size
    if me.asks_oracle:
        return mass, float(me.calls), me.allowance, _widest_gap(me), changes
    return mass, float(me.calls), me.allowance, span, float(me.changes)


@inlined
def take(me: LeaderState, choice: int) -> int:
    me.changes += choice != me.followed and me.calls > 0
    me.calls += 1
    return follow(me, choice)


@inlined
def lead(me: LeaderState, seat: Seat, scores: Floats) -> int:
    """Take the best choice for these scores. On paths they are no less than the sums."""
    if me.on_paths:
        me.calls += 1
        aim(me.graph, me.sums, me.noise)
        return shortest_path(me.graph, scores, me.noise, me.path)
    return take(me, best_listed(referee_of(seat), scores) if me.asks_oracle else least(scores))


class Leader(Learner):
    def asks_oracle(self, view: SeatView) -> bool:
        all_paths = isinstance(view.game, ShortestPath) and self.k is None
        return self.experts is None and (all_paths or isinstance(view.game, Linear))

    def on_paths(self, view: SeatView) -> bool:
        return self.asks_oracle(view) and isinstance(view.game, ShortestPath)

    def default_experts(self, view: SeatView) -> list[tuple[str, Strategy]]:
        return [] if self.on_paths(view) else super().default_experts(view)

    def dimension(self, view: SeatView) -> int:
        return cost_game(view).dimension() if self.asks_oracle(view) else self.expert_count(view)

    def changes_bound(self, view: SeatView, inputs: BoundInputs, oblivious: bool) -> float | None:
        """Like `regret_bound`, for the changes of leader."""
        return None

    def calls_bound(self, view: SeatView, inputs: BoundInputs, oblivious: bool) -> float | None:
        """Like `regret_bound`, for the calls to the oracle."""
        return inputs.turns

    def oracle_nanoseconds(self, view: SeatView) -> float:
        game = view.game
        if isinstance(game, ShortestPath) and self.on_paths(view):
            return game.search_nanoseconds() / 16
        # Each of a linear game's decisions is priced for the books, and again by the oracle.
        return game.vectors.size if isinstance(game, Linear) and self.asks_oracle(view) else 0

    def peaks(self, view: SeatView) -> Floats:
        declared = cost_game(view).cost_range if self.asks_oracle(view) else None
        return np.full(self.dimension(view), max(map(abs, declared or [0.0])))

    def assemble(
        self,
        step: Kernel,
        state: type[LeaderState],
        view: SeatView,
        per_entry: float = 0.0,
        **fields: Any,
    ) -> Blueprint:
        """`per_entry` is what the kind's own work costs in nanoseconds."""
        game, dimension, on_paths = view.game, self.dimension(view), self.on_paths(view)
        graph = game.graph if isinstance(game, ShortestPath) and on_paths else NO_GRAPH
        listed = dimension * (not on_paths)
        cost = 15 + (per_entry + (0.3 if on_paths else 2)) * dimension
        shared: dict[str, Any] = {
            "peaks": self.peaks(view),
            "noise": UNPERTURBED,
            "scores": np.zeros(listed),
            "carries": np.zeros(listed),
            "sizes": np.zeros(listed),
        }
        return assemble(
            step,
            state,
            view,
            self.build_experts(view),
            nanoseconds=cost + self.oracle_nanoseconds(view),
            asks_oracle=self.asks_oracle(view),
            on_paths=on_paths,
            sums=np.zeros(dimension),
            widths=np.ptp(game.vectors, axis=0) if isinstance(game, Linear) else np.empty(0),
            graph=graph,
            path=np.zeros(len(graph.distances), np.int64),
            **shared | fields,
        )
