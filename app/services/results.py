"""Reads a finished tournament's standings and payoffs."""

from collections.abc import Iterator

import numpy as np
from pydantic_core import to_json

from app.analysis.standings import Standing
from app.catalogue import strategies as catalogue
from app.catalogue.names import fold, suggestion
from app.engine.kernels.structs import Floats
from app.engine.results.layout import Layout
from app.errors import ConflictError, NotFoundError
from app.services import tournaments
from app.services.people.access import Caller
from app.services.withheld import WithheldResults
from app.storage.database import Database
from app.storage.results import Results


def of(database: Database, viewer: Caller | None, tournament_id: str) -> Results:
    record = tournaments.find(database, tournament_id)
    if (status := record.whole.status) != "finished":
        raise ConflictError(f"there are no results: the tournament's status is {status!r}")
    return (Results if record.is_open_to(viewer) else WithheldResults)(database, tournament_id)


def standings(results: Results, start: int = 0, limit: int | None = None) -> list[Standing]:
    return [Standing(**row) for row in results.standings()[start:][:limit]]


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


def payoffs(results: Results, top: int | None = None) -> tuple[list[str], list[str], Floats]:
    """The rows, the columns and both sides' means. With `top`, only the leaders, in their order."""
    layout, means = results.layout, results.document("payoffs")[1]["means"]
    rows = [layout.names[number] for number in layout.players]
    columns = [layout.names[number] for number in layout.opponents or layout.players]
    if top is None:
        return rows, columns, means
    position = {name: index for index, name in enumerate(rows)}
    leaders = [position[row.name] for row in standings(results, limit=top)]
    rivals = list(range(len(columns)))[:top] if layout.opponents else leaders
    return (
        [rows[i] for i in leaders],
        [columns[i] for i in rivals],
        means[np.ix_([0, 1], leaders, rivals)],
    )


def payoffs_json(rows: list[str], columns: list[str], means: Floats) -> Iterator[bytes]:
    """A few rows at a time, since 2,000 entrants have eight million means."""
    yield to_json({"rows": rows, "columns": columns})[:-1]
    step = max(1, 50_000 // len(columns))
    for name, table in zip((b"mean", b"column_mean"), means, strict=True):
        yield b',"%b":[' % name
        for start in range(0, len(rows), step):
            block = to_json(table[start : start + step].tolist(), inf_nan_mode="null")
            yield b"," * (start > 0) + block[1:-1]
        yield b"]"
    yield b"}"
