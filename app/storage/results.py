"""Reads what a tournament's batches have stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy import Select, select

from app.engine.kernels.structs import Floats, Ints
from app.engine.planning.schedule import Schedule
from app.engine.planning.setup import Setup
from app.engine.results.layout import Layout
from app.engine.results.scores import Chunk, Scores
from app.errors import NotFoundError
from app.storage import blobs, documents
from app.storage.database import Database
from app.storage.tables import batches, chunks, scores

BOUNDS = [batches.c[f"{axis}_{end}"] for axis in ("row", "column") for end in ("start", "stop")]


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


def keep_schedule(tournament_id: str, schedule: Schedule) -> None:
    documents.kept((tournament_id, "schedule"), lambda: (schedule, schedule.bytes))


class Results:
    def __init__(self, database: Database, tournament_id: str) -> None:
        self.database, self.id = database, tournament_id

    def document(self, name: str) -> tuple[Any, blobs.Arrays]:
        def load() -> tuple[tuple[Any, blobs.Arrays], int]:
            value, arrays = document = documents.load(self.database, self.id, name)
            listed = len(value) if isinstance(value, list) else 0
            return document, 1000 * listed + sum(array.nbytes for array in arrays.values())

        return documents.kept((self.id, name), load)

    def standings(self) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = self.document("standings")[0]
        return rows

    @cached_property
    def layout(self) -> Layout:
        def load() -> tuple[Layout, int]:
            layout = Layout(**documents.load(self.database, self.id, "layout")[0])
            return layout, 5 * len(layout.names) ** 2

        return documents.kept((self.id, "layout"), load)

    @cached_property
    def schedule(self) -> Schedule:
        def load() -> tuple[Schedule, int]:
            schedule = Schedule(Setup(**documents.load(self.database, self.id, "setup")[0]))
            return schedule, schedule.bytes

        return documents.kept((self.id, "schedule"), load)

    @cached_property
    def bounds(self) -> Ints:
        """By batch: its first row, the row after its last, and the same for its columns."""

        def load() -> tuple[Ints, int]:
            query = select(*BOUNDS).filter_by(tournament_id=self.id).order_by(batches.c.number)
            with self.database.read() as connection:
                bounds = np.array([tuple(row) for row in connection.execute(query)], np.int64)
            return bounds.reshape(-1, 4), bounds.nbytes

        return documents.kept((self.id, "bounds"), load)

    def _content(self, query: Select[bytes]) -> bytes:
        with self.database.read() as connection:
            content = connection.scalar(query.filter_by(tournament_id=self.id))
        if content is None:
            raise NotFoundError(f"tournament {self.id} has been deleted")
        return content

    def _load_scores(self, batch: int) -> Scores:
        return blobs.decode_scores(self._content(select(scores.c.content).filter_by(batch=batch)))

    def scores(self, batch: int) -> Scores:
        def load() -> tuple[Scores, int]:
            loaded = self._load_scores(batch)
            return loaded, loaded.totals.nbytes + loaded.ledger.nbytes + 80 * len(loaded.rows)

        return documents.kept((self.id, "scores", batch), load)

    def entrant_batches(self) -> list[int]:
        """Those of the entrants themselves, and not of experts that play alone."""
        among_entrants = self.bounds.max(axis=1) <= len(self.layout.names)
        return [int(batch) for batch in np.flatnonzero(among_entrants)]

    def all_scores(self) -> Iterator[Scores]:
        """One batch at a time, and none kept."""
        return map(self._load_scores, self.entrant_batches())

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

    def chunks(self, batch: int, start: int, stop: int) -> Iterator[Chunk]:
        """The chunks that hold a stretch of a batch's tape, one at a time."""
        while start < stop:
            query = select(chunks.c.content).filter_by(batch=batch).where(chunks.c.stop > start)
            chunk = blobs.decode_chunk(self._content(query.order_by(chunks.c.stop).limit(1)))
            yield chunk
            start = chunk.stop
