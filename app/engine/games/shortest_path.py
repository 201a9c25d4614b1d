"""Online shortest paths."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator
from scipy import sparse
from scipy.sparse import csgraph

from app import limits
from app.engine.fields import Name
from app.engine.games.cost_game import CostGame
from app.engine.games.dijkstra import Graph, new_graph
from app.engine.games.problem import Problem, new_problem
from app.errors import InvalidError

Edge = Annotated[list[Name], Field(min_length=2, max_length=2)]


class ShortestPath(CostGame):
    """The player takes a path from the source to the target, and pays for each of its edges."""

    kind: Literal["shortest_path"] = "shortest_path"
    edges: Annotated[list[Edge], Field(min_length=1, max_length=limits.EDGES.most)]
    """Each from one node to another. A cost vector has an entry per edge, in this order."""
    source: Name
    target: Name
    terminals: list[Name] = Field(default_factory=list)
    """Nodes that may only start or end a path."""

    @model_validator(mode="after")
    def _has_a_path(self) -> Self:
        for place, node in (("source", self.source), ("target", self.target)):
            if node not in self.nodes:
                raise InvalidError(f"no edge touches the node {node!r}", place)
        if self.source == self.target:
            raise InvalidError("the target is the source", "target")
        graph = self.graph
        links: Any = sparse.csr_array(
            (np.ones(len(graph.heads)), graph.heads, graph.first_arcs), shape=(len(self.nodes),) * 2
        )
        if graph.target not in csgraph.breadth_first_order(links, graph.source)[0]:
            raise InvalidError(f"{self.target!r} cannot be reached from {self.source!r}", "target")
        return self

    @cached_property
    def nodes(self) -> dict[str, int]:
        names = dict.fromkeys(node for edge in self.edges for node in edge)
        return {name: index for index, name in enumerate(names)}

    @cached_property
    def graph(self) -> Graph:
        ends = np.array([[self.nodes[node] for node in edge] for edge in self.edges], np.int64)
        closed = {*self.terminals, self.target} - {self.source}
        usable = np.array([tail not in closed for tail, _ in self.edges])
        return new_graph(ends, usable, self.nodes[self.source], self.nodes[self.target])

    def decision_names(self) -> tuple[str, ...]:
        return ()

    def dimension(self) -> int:
        return len(self.edges)

    def problem(self) -> Problem:
        return new_problem(self.dimension(), graph=self.graph)

    def bytes_per_turn(self) -> float:
        return 8 + len(self.nodes) / 2
