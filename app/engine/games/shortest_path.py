"""Online shortest paths."""

from functools import cached_property
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from app import limits
from app.engine.games.cost_game import CostGame
from app.engine.games.dijkstra import Graph, new_graph
from app.engine.games.referee import Referee, new_referee
from app.engine.games.routes import shortest_paths, useful_edges
from app.engine.kernels import Floats
from app.errors import InvalidError
from app.fields import NodeName, Number

Edge = Annotated[list[NodeName], Field(min_length=2, max_length=2)]


class ShortestPath(CostGame):
    """The player takes a path from the source to the target, and pays for each of its edges."""

    kind: Literal["shortest_path"] = "shortest_path"
    edges: Annotated[list[Edge], Field(min_length=1, max_length=limits.EDGES.most)]
    """Each from one node to another. A cost vector has an entry per edge, in this order."""
    source: NodeName
    target: NodeName
    terminals: list[NodeName] = Field(default_factory=list)
    """Nodes that may only start or end a path."""
    lengths: list[Number] | None = None
    """Each edge's usual cost. It ranks the k shortest paths, and opponents start from it."""

    @model_validator(mode="after")
    def _has_a_path(self) -> Self:
        places: list[tuple[str, tuple[str | int, ...]]] = [
            (self.source, ("source",)),
            (self.target, ("target",)),
            *((node, ("terminals", index)) for index, node in enumerate(self.terminals)),
        ]
        for node, place in places:
            if node not in self.nodes:
                raise InvalidError(f"no edge touches the node {node!r}", *place)
        if self.source == self.target:
            raise InvalidError("the target is the source", "target")
        if not len(self.graph.forward.edges):
            raise InvalidError(f"{self.target!r} cannot be reached from {self.source!r}", "target")
        if self.lengths is not None:
            self.vector(self.lengths, "lengths")
        if self.cost_range and self.cost_range[0] < 0:
            raise InvalidError("an edge cannot have a negative cost", "cost_range", 0)
        return self

    @cached_property
    def nodes(self) -> dict[str, int]:
        names = dict.fromkeys(node for edge in self.edges for node in edge)
        return {name: index for index, name in enumerate(names)}

    @cached_property
    def terminal_set(self) -> frozenset[str]:
        return frozenset(self.terminals)

    @cached_property
    def edges_between(self) -> dict[tuple[str, str], list[int]]:
        between: dict[tuple[str, str], list[int]] = {}
        for index, (tail, head) in enumerate(self.edges):
            between.setdefault((tail, head), []).append(index)
        return between

    @cached_property
    def graph(self) -> Graph:
        ends = np.array([[self.nodes[node] for node in edge] for edge in self.edges], np.int64)
        terminals = np.array([node in self.terminal_set for node in self.nodes])
        source, target = self.nodes[self.source], self.nodes[self.target]
        return new_graph(ends, useful_edges(ends, terminals, source, target), source, target)

    @cached_property
    def _shortest(self) -> dict[int, list[list[int]]]:
        return {}

    def shortest(self, count: int) -> list[list[int]]:
        """That many loopless paths, or all that there are: by length, or else by their edges."""
        if count not in self._shortest:
            # The limit is on all that a tournament's learners ask for.
            # Even among few nodes, each path found costs memory for all the parallel edges.
            nodes = max(len(self.nodes), 100)
            limits.PATH_SEARCH.check((count + sum(self._shortest)) * nodes * len(self.edges))
            lengths = np.array(self.lengths or np.ones(len(self.edges)))
            self._shortest[count] = shortest_paths(self.graph, lengths, count)
        return self._shortest[count]

    def decision_names(self) -> tuple[str, ...]:
        return ()

    def dimension(self) -> int:
        return len(self.edges)

    def floor(self) -> float:
        return 0.0

    def usual_costs(self) -> Floats | None:
        return None if self.lengths is None else np.array(self.lengths)

    def sway(self) -> float:
        return float(np.count_nonzero(np.diff(self.graph.forward.first)))

    def best(self, costs: Floats) -> list[int]:
        return shortest_paths(self.graph, costs, 1)[0]

    def referee(self) -> Referee:
        return new_referee(self.dimension(), graph=self.graph)

    def path_words(self) -> int:
        return len(self.nodes)

    def search_nanoseconds(self) -> float:
        """A rough cost of a search that has nothing to aim by."""
        return 20 + 15 * len(self.graph.forward.edges)
