"""Reads what a tournament's batches have stored."""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy import Select, select

from app.engine.kernels import Floats, Ints
from app.engine.planning import Schedule, Setup
from app.engine.playing.readiness import ENGINE
from app.engine.results import Chunk, Layout, Scores
from app.errors import NotFoundError
from app.pacing import pause
from app.reports.results import Results, T
from app.storage import blobs, cache, documents
from app.storage.database import Database
from app.storage.tables import batches, chunks, scores, tournaments

BOUNDS = [batches.c[f"{axis}_{end}"] for axis in ("row", "column") for end in ("start", "stop")]


def keep_schedule(tournament_id: str, schedule: Schedule) -> None:
    cache.kept((tournament_id, "schedule"), lambda: (schedule, schedule.bytes))


class StoredResults(Results):
    def __init__(self, database: Database, tournament_id: str) -> None:
        self.database, self.id = database, tournament_id

    def kept(self, key: Hashable, make: Callable[[], tuple[T, int]]) -> T:
        return cache.kept((self.id, key), make)

    def ranking(self) -> list[dict[str, Any]]:
        def load() -> tuple[list[dict[str, Any]], int]:
            rows = documents.load(self.database, self.id, "standings")[0]
            return rows, 1000 * len(rows)

        return self.kept("standings", load)

    def means(self) -> Floats:
        def load() -> tuple[Floats, int]:
            means = documents.load(self.database, self.id, "payoffs")[1]["means"]
            return means, means.nbytes

        return self.kept("payoffs", load)

    def can_be_replayed(self) -> bool:
        return bool(
            self.database.rows(select(tournaments.c.id).filter_by(id=self.id, engine=ENGINE))
        )

    @cached_property
    def layout(self) -> Layout:  # type: ignore[override]
        def load() -> tuple[Layout, int]:
            layout = Layout(**documents.load(self.database, self.id, "layout")[0])
            return layout, 5 * len(layout.names) ** 2

        return self.kept("layout", load)

    @cached_property
    def schedule(self) -> Schedule:  # type: ignore[override]
        def load() -> tuple[Schedule, int]:
            schedule = Schedule(Setup(**documents.load(self.database, self.id, "setup")[0]))
            return schedule, schedule.bytes

        return self.kept("schedule", load)

    @cached_property
    def bounds(self) -> Ints:  # type: ignore[override]
        def load() -> tuple[Ints, int]:
            query = select(*BOUNDS).filter_by(tournament_id=self.id).order_by(batches.c.number)
            bounds = np.array([tuple(row) for row in self.database.rows(query)], np.int64)
            return bounds.reshape(-1, 4), bounds.nbytes

        return self.kept("bounds", load)

    def _content(self, query: Select[bytes]) -> bytes:
        # Every long report reads as it goes.
        pause()
        missing = NotFoundError(f"tournament {self.id} has been deleted")
        return bytes(self.database.one(query.filter_by(tournament_id=self.id), missing).content)

    def _load_scores(self, batch: int) -> Scores:
        return blobs.decode_scores(self._content(select(scores.c.content).filter_by(batch=batch)))

    def scores(self, batch: int) -> Scores:
        def load() -> tuple[Scores, int]:
            loaded = self._load_scores(batch)
            return loaded, loaded.totals.nbytes + loaded.ledger.nbytes + 80 * len(loaded.rows)

        return self.kept(("scores", batch), load)

    def all_scores(self) -> Iterator[Scores]:
        """One batch at a time, and none kept."""
        return map(self._load_scores, self.entrant_batches())

    def chunks(self, batch: int, start: int, stop: int) -> Iterator[Chunk]:
        while start < stop:
            query = select(chunks.c.content).filter_by(batch=batch).where(chunks.c.stop > start)
            chunk = blobs.decode_chunk(self._content(query.order_by(chunks.c.stop).limit(1)))
            yield chunk
            start = chunk.stop
