"""A finished tournament as reports read it, whether it is in memory or in a database."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from app.catalogue import strategies as catalogue
from app.catalogue.names import fold, suggestion
from app.engine.kernels import Floats, Ints
from app.engine.planning import Schedule
from app.engine.results import Chunk, Layout, Scores
from app.errors import NotFoundError

T = TypeVar("T")


@dataclass(frozen=True)
class Part:
    """The repetitions of one pairing that one batch played."""

    batch: int
    scores: Scores
    pairing: int

    @property
    def repetitions(self) -> range:
        first = self.scores.first_repetition
        return range(first, first + len(self.scores.lengths))

    @property
    def totals(self) -> Floats:
        totals: Floats = self.scores.totals[self.pairing]
        return totals


class Results(ABC):
    shows_definitions = True
    """If not, a report leaves out whatever follows from the definitions in `schedule`."""

    layout: Layout
    schedule: Schedule
    bounds: Ints
    """By batch: its first row, the row after its last, and the same for its columns."""

    @abstractmethod
    def scores(self, batch: int) -> Scores: ...

    @abstractmethod
    def chunks(self, batch: int, start: int, stop: int) -> Iterator[Chunk]:
        """The chunks that hold a stretch of a batch's tape, one at a time."""

    @abstractmethod
    def ranking(self) -> list[dict[str, Any]]:
        """The fields of each standing, best first."""

    @abstractmethod
    def means(self) -> Floats:
        """What `payoffs.mean_payoffs` gives."""

    def can_be_replayed(self) -> bool:
        return True

    def kept(self, key: Hashable, make: Callable[[], tuple[T, int]]) -> T:
        """A value that is slow to make, and may be remembered. `make` gives it and its size."""
        return make()[0]

    def entrant_batches(self) -> list[int]:
        """Those of the entrants themselves, and not of experts that play alone."""
        among_entrants = self.bounds.max(axis=1) <= len(self.layout.names)
        return [int(batch) for batch in np.flatnonzero(among_entrants)]

    def all_scores(self) -> Iterator[Scores]:
        return map(self.scores, self.entrant_batches())

    def parts(self, row: int, column: int) -> list[Part]:
        """Where a pairing was played, in the order of its repetitions."""
        first_row, row_stop, first_column, column_stop = self.bounds.T
        holds = (
            (first_row <= row)
            & (row < row_stop)
            & (first_column <= column)
            & (column < column_stop)
        )
        loaded = ((batch, self.scores(batch)) for batch in np.flatnonzero(holds).tolist())
        return [Part(batch, found, found.find(row, column)) for batch, found in loaded]


def numbers_of(layout: Layout, name: str) -> list[int]:
    """An entrant's number, or its two if it is both a player and an opponent."""
    if name not in layout.names:
        by_fold = {fold(known): known for known in layout.names}
        built_in = catalogue.find(name)
        found = by_fold.get(fold(name)) or (built_in and by_fold.get(fold(built_in.name)))
        if not found:
            raise NotFoundError(f"there is no entrant {name!r}{suggestion(name, by_fold)}")
        name = found
    return [number for number, known in enumerate(layout.names) if known == name]
