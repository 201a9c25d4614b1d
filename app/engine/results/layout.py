"""Who meets whom. It is stored with the results, which are read through it alone."""

from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from app.engine.games import COLUMN, ROW
from app.engine.kernels import Floats, Ints
from app.errors import NotFoundError

Numbers = TypeVar("Numbers", int, Ints)


class Bench(BaseModel):
    """A learner's experts in one seat."""

    names: list[str]
    alone: list[int | None]
    """The index under which each plays alone, after the entrants'. None where it does not."""


class Layout(BaseModel):
    """Entrants are numbered by their place in `names`, and a pairing is a row and a column."""

    names: list[str]
    players: list[int]
    """In the roster's order."""
    opponents: list[int] | None = None
    edges: list[tuple[int, int]] | None = None
    newcomers: list[int] | None = None
    repetitions: int
    symmetric: bool
    policy_regret: bool
    forgiving: bool
    """Whether a program that fails stays in the standings."""

    actions: tuple[list[str], list[str]]
    payoffs: list[list[tuple[float, float]]] | None
    """None in a cost game."""
    benches: tuple[dict[int, Bench], dict[int, Bench]]
    """For each seat, by entrant."""
    oblivious: list[int]
    """The opponents whose costs are the same whoever plays."""

    @cached_property
    def payoff_table(self) -> Floats:
        return np.array(self.payoffs, np.float64)

    @property
    def is_cost_game(self) -> bool:
        return self.payoffs is None

    @property
    def sign(self) -> int:
        """Turns a score into a loss, and back: a score is a cost, or else a payoff."""
        return 1 if self.is_cost_game else -1

    @cached_property
    def meets(self) -> NDArray[np.bool_]:
        """At `[row, column]`, whether the two play in those seats."""
        count = len(self.names)
        meets = np.zeros((count, count), np.bool_)
        if self.opponents is not None:
            meets[: len(self.players), len(self.players) :] = True
            return meets
        if self.edges is not None:
            meets[tuple(np.array(self.edges).T)] = True
        elif self.newcomers is not None:
            meets[self.newcomers] = True
            np.fill_diagonal(meets, False)
        else:
            meets[:] = True
        meets |= meets.T
        return np.triu(meets) if self.symmetric else meets

    @cached_property
    def pairings(self) -> NDArray[np.int32]:
        """Each as `row * len(names) + column`, in rising order."""
        return np.flatnonzero(self.meets).astype(np.int32)

    def match_id(self, row: Numbers, column: Numbers, repetition: Numbers) -> Numbers:
        return (row * len(self.names) + column) * self.repetitions + repetition

    def place_of(self, match_id: int) -> tuple[int, int, int]:
        """A match's row, column and repetition."""
        pairing, repetition = divmod(match_id, self.repetitions)
        if not 0 <= pairing < self.meets.size or not self.meets.flat[pairing]:
            raise NotFoundError(f"there is no match {match_id}")
        return *divmod(pairing, len(self.names)), repetition

    @property
    def seats_are_one(self) -> bool:
        """In a symmetric round robin, it makes no difference who sat where."""
        return self.symmetric and self.opponents is None

    @property
    def player_sides(self) -> tuple[int, ...]:
        """The seats that are reported apart for a player."""
        return (ROW,) if self.symmetric or self.opponents else (ROW, COLUMN)

    def rivals(self, entrant: int, side: int) -> NDArray[np.bool_]:
        """The others that an entrant faces from a seat."""
        as_row, as_column = self.meets[entrant], self.meets[:, entrant]
        if self.seats_are_one:
            rivals = as_row | as_column
        else:
            rivals = (as_column if side else as_row).copy()
        rivals[entrant] = False
        return rivals  # type: ignore[no-any-return]

    def seats_of(self, side: int) -> int:
        """The seat whose experts and stand-ins serve for this one."""
        return 0 if self.symmetric else side

    def bench(self, entrant: int, side: int) -> Bench | None:
        return self.benches[self.seats_of(side)].get(entrant)
