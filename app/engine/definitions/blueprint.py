"""What every kind of strategy is: a definition that builds a blueprint for a seat."""

import hashlib
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from app import limits
from app.engine.games.view import SeatView
from app.engine.kernels.compiler import Kernel
from app.engine.kernels.state import State
from app.engine.kernels.structs import Block, locate, pack
from app.errors import InvalidError
from app.fields import Model, Name


@dataclass(frozen=True, eq=False)
class Blueprint:
    """A strategy ready to play. Each match gets its own copy of its block."""

    step: Kernel
    state: State
    deterministic: bool
    nanoseconds: float
    """A rough cost per turn, by which work is cut into batches and held to its limit."""
    watches: bool = True
    """False if its step needs only its arguments and random numbers from the seat."""
    experts: tuple["Expert", ...] = ()
    source: str | None = None
    """The program that the sandbox plays for it."""

    @cached_property
    def block(self) -> Block:
        """Its steps' addresses are still blank, so that checking it waits for no compiler."""
        return pack(self.state)

    def parts(self, start: int = 0) -> Iterator[tuple[int, "Blueprint"]]:
        """Itself and its experts at any depth, each with the place where its block begins."""
        yield start, self
        if self.experts:
            start += locate(self.block, type(self.state), "experts")
        for expert in self.experts:
            yield from expert.blueprint.parts(start)
            start += len(expert.blueprint.block)

    @cached_property
    def programs(self) -> list[tuple[int, str]]:
        return [(start, part.source) for start, part in self.parts() if part.source is not None]

    def linked(self) -> Block:
        block = self.block.copy()
        for start, part in self.parts():
            block[start] = part.step.load()
        return block


class Strategy(Model):
    reveals_costs: ClassVar[bool] = False
    """True of the opponents in a cost game."""
    takes_paths: ClassVar[bool] = False
    """True if on a graph its step returns a path's address, as the referee expects."""
    reacts: ClassVar[bool] = True
    """False if its play never depends on the other seat's."""

    @abstractmethod
    def blueprint(self, view: SeatView) -> Blueprint:
        """Check that the strategy fits the role, and prepare it. Kernels check nothing."""

    @property
    def fingerprint(self) -> str:
        """Equal only for equal definitions. A new parameter changes it, so it is never stored."""
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()

    def check_alone(self) -> None:
        """Refuse what could fit no game, for a strategy that is stored without one."""

    def most_turns(self) -> int | None:
        """The turns that it can play, if it ever runs out."""
        return None

    def build(self, view: SeatView) -> Blueprint:
        built = view.built
        built.strategies += 1
        limits.STRATEGIES.check(built.strategies)
        if id(self) not in built.blueprints:
            self._check_seat(view)
            new = self.blueprint(view)
            built.bytes += new.block.nbytes + new.state.shared_bytes()
            limits.ROSTER_BYTES.check(built.bytes)
            # Holding the definition keeps its identity from being reused.
            built.blueprints[id(self)] = self, new
        blueprint: Blueprint = built.blueprints[id(self)][1]
        return blueprint

    def _check_seat(self, view: SeatView) -> None:
        if self.reveals_costs and not view.reveals_costs:
            raise InvalidError("it reveals costs, so it belongs in a cost game's `opponents`")
        if view.reveals_costs and not self.reveals_costs:
            raise InvalidError("an opponent in a cost game reveals costs, as `cost_table` does")
        if not (view.actions or self.reveals_costs or self.takes_paths):
            raise InvalidError("on a graph a player is a learner, or of the kind 'path'")


@dataclass(frozen=True)
class Expert:
    name: Name
    definition: Strategy
    blueprint: Blueprint
