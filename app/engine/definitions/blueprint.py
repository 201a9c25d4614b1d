"""A strategy made ready for one seat: its step, and its state before the first turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from app.engine import sandbox
from app.engine.kernels import (
    Block,
    Ints,
    Kernel,
    Parent,
    Seat,
    State,
    call,
    inlined,
    join,
    locate,
    pack,
    struct_at,
)
from app.fields import Model


@dataclass(frozen=True, eq=False)
class Blueprint:
    """Each match gets its own copy of its block."""

    step: Kernel
    state: State
    draws: bool
    """Whether its own step may draw random numbers."""
    nanoseconds: float
    """A rough cost per turn, by which work is cut into batches and held to its limit."""
    watches: bool = True
    """False if its step needs only its arguments and random numbers from the seat."""
    children: Sequence["Blueprint"] = ()
    experts: Sequence["Expert"] = ()
    """A learner's children, on which it keeps books."""
    source: str | None = None
    """The program that the sandbox plays for it."""

    @classmethod
    def holding(
        cls,
        children: Sequence["Blueprint"],
        step: Kernel,
        state: type[Parent],
        *,
        draws: bool,
        nanoseconds: float,
        experts: Sequence["Expert"] = (),
        **fields: Any,
    ) -> Self:
        """Of a strategy that holds others. `draws` and `nanoseconds` leave the children out."""
        blocks = join([child.block for child in children])
        cost = nanoseconds + sum(1 + child.nanoseconds for child in children)
        return cls(step, state(children=blocks, **fields), draws, cost, True, children, experts)

    @cached_property
    def block(self) -> Block:
        """Its steps' addresses are still blank, so that checking it waits for no compiler."""
        return pack(self.state)

    def parts(self, start: int = 0) -> Iterator[tuple[int, "Blueprint"]]:
        """Itself and its children at any depth, each with the place where its block begins."""
        yield start, self
        if self.children:
            start += locate(self.block, type(self.state), "children")
        for child in self.children:
            yield from child.parts(start)
            start += len(child.block)

    @cached_property
    def deterministic(self) -> bool:
        """For a program it takes the compiler to tell."""
        draws = self.draws or (self.source is not None and sandbox.may_draw(self.source))
        return not draws and all(child.deterministic for child in self.children)

    @cached_property
    def programs(self) -> list[tuple[int, str]]:
        return [(start, part.source) for start, part in self.parts() if part.source is not None]

    def linked(self) -> Block:
        block = self.block.copy()
        for start, part in self.parts():
            block[start] = part.step.load()
        return block


@dataclass(frozen=True)
class Expert:
    name: str
    definition: Model
    reacts: bool
    blueprint: Blueprint


@inlined
def ask(children: Ints, start: int, seat: Seat, learn: bool) -> int:
    """In a step, once a turn: show the last turn to the child at `start`, and take its choice."""
    return call(struct_at(children, start, State), seat, learn, seat.mine, seat.theirs)
