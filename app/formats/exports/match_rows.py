"""Matches as rows of CSV, written thousands at a time."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json

from app.engine.results import Layout, Scores
from app.formats.spreadsheet import csv_line, csv_lines

_COLUMNS = ("id", "row", "column", "repetition", "turns", "row_total", "column_total", "fault")
HEADER = "".join(csv_lines(_COLUMNS, [])).encode()
_ROWS_AT_ONCE = 5_000


def _cell(text: str) -> bytes:
    return csv_line([text]).removesuffix("\r\n").encode()


def _numbers(values: NDArray[Any]) -> list[bytes]:
    return to_json(values.tolist())[1:-1].split(b",")


class MatchRows:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._names = np.array([_cell(name) for name in layout.names], object)

    def of(self, scores: Scores) -> Iterator[bytes]:
        """Those of one tile."""
        layout, count = self._layout, len(scores.lengths)
        totals, faults = scores.totals.reshape(-1, 2), self._faults(scores)
        for start in range(0, len(totals), _ROWS_AT_ONCE):
            block = slice(start, min(start + _ROWS_AT_ONCE, len(totals)))
            pairings, nth = np.divmod(np.arange(block.start, block.stop), count)
            rows, columns = scores.rows[pairings], scores.columns[pairings]
            repetitions = nth + scores.first_repetition
            cells = zip(
                _numbers(layout.match_id(rows, columns, repetitions)),
                self._names[rows].tolist(),
                self._names[columns].tolist(),
                _numbers(repetitions),
                _numbers(scores.lengths[nth]),
                _numbers(totals[block, 0]),
                [b""] * len(nth) if layout.is_cost_game else _numbers(totals[block, 1]),
                faults[block].tolist(),
                strict=True,
            )
            yield b"\r\n".join(chain(map(b",".join, cells), [b""]))

    def _faults(self, scores: Scores) -> NDArray[Any]:
        causes: dict[tuple[int, int], list[str]] = {}
        for fault in scores.faults:
            match = scores.find(fault.row, fault.column), fault.repetition - scores.first_repetition
            culprit = self._layout.names[fault.column if fault.side else fault.row]
            causes.setdefault(match, []).append(f"{culprit}: {fault.cause}")
        cells = np.full(scores.totals.shape[:2], b"", object)
        for match, texts in causes.items():
            cells[match] = _cell("; ".join(texts))
        return cells.ravel()
