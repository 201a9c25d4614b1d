from itertools import pairwise
from typing import Annotated, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from app import limits
from app.engine.definitions import Blueprint, Strategy
from app.engine.games import SeatView, ShortestPath
from app.engine.kernels import Kernel, Seat, SharedInts, State
from app.errors import InvalidError, at
from app.fields import WHOLE, NodeName, repeated

EdgeIndex = Annotated[int, Field(ge=0, lt=limits.EDGES.most), WHOLE]


class PathState(State):
    counted_edges: SharedInts


@Kernel
def step(me: PathState, seat: Seat, learn: bool) -> int:
    return int(np.int64(me.counted_edges.ctypes.data))


class Path(Strategy):
    """Takes one path through a graph on every turn. Give either its edges or its nodes."""

    takes_paths: ClassVar[bool] = True
    reacts: ClassVar[bool] = False

    kind: Literal["path"] = "path"
    edges: Annotated[list[EdgeIndex], Field(min_length=1, max_length=limits.EDGES.most)] | None = (
        None
    )
    """Places in the game's `edges`, counted from 0, in order from the source to the target."""
    nodes: (
        Annotated[list[NodeName], Field(min_length=2, max_length=limits.EDGES.most + 1)] | None
    ) = None
    """From the source to the target, both included."""

    @model_validator(mode="after")
    def _is_given_one_way(self) -> Self:
        if (self.edges is None) == (self.nodes is None):
            raise ValueError("give either `edges` or `nodes`")
        return self

    def blueprint(self, view: SeatView) -> Blueprint:
        if not isinstance(view.game, ShortestPath):
            raise InvalidError("a path belongs in a `shortest_path` game")
        with at("edges" if self.edges else "nodes"):
            edges = self.edges or _edges_through(view.game, self.nodes or [])
            _check(view.game, edges)
        state = PathState(counted_edges=np.array([len(edges), *edges], np.int64))
        # A learner prices the path on every turn.
        return Blueprint(step, state, draws=False, nanoseconds=2 + len(edges))


def _edges_through(game: ShortestPath, nodes: list[str]) -> list[int]:
    edges = []
    for position, (tail, head) in enumerate(pairwise(nodes), 1):
        found = game.edges_between.get((tail, head), [])
        if not found:
            raise InvalidError(f"no edge leads from {tail!r} to {head!r}", position)
        if len(found) > 1:
            cause = f"{len(found)} edges lead from {tail!r} to {head!r}: choose one by `edges`"
            raise InvalidError(cause, position)
        edges += found
    return edges


def _check(game: ShortestPath, edges: list[int]) -> None:
    nodes = [game.source]
    for position, edge in enumerate(edges):
        if edge >= len(game.edges):
            raise InvalidError(f"the game's edges are 0 to {len(game.edges) - 1}", position)
        tail, head = game.edges[edge]
        if tail != nodes[-1]:
            expected = "the path has reached" if position else "the source is"
            raise InvalidError(
                f"edge {edge} leaves {tail!r}, but {expected} {nodes[-1]!r}", position
            )
        if position and tail in game.terminal_set:
            raise InvalidError(f"{tail!r} is a terminal: no path passes through it", position)
        nodes.append(head)
    if nodes[-1] != game.target:
        raise InvalidError(f"the path ends at {nodes[-1]!r}, but the target is {game.target!r}")
    if (twice := repeated(nodes)) is not None:
        raise InvalidError(f"the path visits {twice!r} twice")


def shortest_as_experts(game: ShortestPath, count: int) -> list[tuple[str, Strategy]]:
    """Each is named by its rank, and by its edges where they fit in a name."""
    experts: list[tuple[str, Strategy]] = []
    for rank, edges in enumerate(game.shortest(count), 1):
        name = f"path {rank}: edges {' '.join(map(str, edges))}"
        fits = len(name) <= limits.NAME_LENGTH.most
        experts.append((name if fits else f"path {rank}", Path(edges=edges)))
    return experts
