"""What playing a tile yields."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from app.engine.kernels import Floats, Ints

# A pairing's third account in the ledger, after the row's and the column's.
COSTS = 2


class Fault(BaseModel):
    """How a program failed."""

    cause: str
    line: int | None
    turn: int
    """Counted from 0, as in a history."""
    printed: str
    mine: list[str]
    theirs: list[str]
    """The last turns before the failure."""


class MatchFault(Fault):
    row: int
    column: int
    side: int
    repetition: int


@dataclass(frozen=True)
class Recordings:
    """A tile's matches as they are played and stored: end to end on its tape, in this order."""

    pairings: Ints
    repetitions: Ints
    copies: Ints
    """How many repetitions each stands for, from its own on."""
    starts: Ints
    stops: Ints

    @classmethod
    def of(cls, once: NDArray[np.bool_], lengths: Ints, first_repetition: int) -> Self:
        """The arguments are as in `Scores`."""
        counts = np.where(once, 1, len(lengths))
        pairings, nth = runs(counts)
        turns = lengths[nth]
        stops, copies = np.cumsum(turns), (len(lengths) // counts)[pairings]
        return cls(pairings, nth + first_repetition, copies, stops - turns, stops)

    def within(self, start: int, stop: int) -> slice:
        """Those with a turn between two places on the tape."""
        return slice(self.stops.searchsorted(start, side="right"), self.starts.searchsorted(stop))


def runs(counts: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end, each item's run and its place in that run."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) - (np.cumsum(counts) - counts)[run]


@dataclass(frozen=True)
class Scores:
    """The results of P pairings over R repetitions."""

    rows: Ints
    columns: Ints
    first_repetition: int
    lengths: Ints
    """(R,)"""
    totals: Floats
    """(P, R, 2): each seat's payoff, or in a cost game the row's cost and 0."""
    once: NDArray[np.bool_]
    """(P,): whether one history stands for all the repetitions."""
    ledger: Floats
    account_starts: Ints
    """(3P + 1,), or empty with the ledger: a pairing has the row's, the column's and the costs'."""
    faults: list[MatchFault]
    """The first of each seat in each pairing."""

    @cached_property
    def _codes(self) -> Ints:
        return (self.rows << 32) + self.columns

    def find(self, row: int, column: int) -> int:
        return int(self._codes.searchsorted((row << 32) + column))

    def account(self, pairing: int, which: int) -> Floats:
        start, stop = self.account_starts[3 * pairing + which :][:2]
        return self.ledger[start:stop]

    def recordings(self) -> Recordings:
        return Recordings.of(self.once, self.lengths, self.first_repetition)

    def tape_start(self, pairing: int, repetition: int) -> int:
        """Where a match begins among the turns of its tile, which lie end to end."""
        once = int(np.count_nonzero(self.once[:pairing]))
        before = once * self.lengths[0] + (pairing - once) * self.lengths.sum()
        earlier = 0 if self.once[pairing] else repetition - self.first_repetition
        return int(before + self.lengths[:earlier].sum())


@dataclass(frozen=True)
class Chunk:
    """A run of a tile's turns, as named tracks. The fields of `Tape` say what each holds."""

    start: int
    stop: int
    tracks: dict[str, NDArray[Any]]
