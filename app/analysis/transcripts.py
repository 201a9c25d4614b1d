"""Histories as JSON Lines. A turn's text is looked up in a table, many turns at a time."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json

from app.analysis.history import Stretch
from app.analysis.tape import ReadChunks, Recordings, Reel
from app.engine.layout import Layout
from app.engine.results import Scores

LINE_TURNS = 100_000
_LINES_AT_ONCE = 2_000
_HEAD = b'{"id":%d,"players":[%b,%b],"repetition":%d,'
_BODY = b'"start":%d,"turns":%d,"actions":[[%b],[%b]],"payoffs":[[%b],[%b]],"experts":[%b,%b]}\n'

Spans = list[tuple[int, int]]


class _Words:
    """The JSON of some values, padded to one width with NULs, which JSON never holds."""

    def __init__(self, values: Sequence[Any]) -> None:
        texts = [to_json(value) for value in values]
        widest = max(map(len, texts), default=0)
        self._is_padded = any(len(text) < widest for text in texts)
        self._table = np.array([text.ljust(widest, b"\0") + b"," for text in texts], np.bytes_)

    def lists(self, indices: NDArray[Any], spans: Spans) -> list[bytes]:
        """For each span of the indices, its values with commas between."""
        text, width = self._table.take(indices).tobytes(), self._table.itemsize
        pieces = [text[start * width : stop * width - 1] for start, stop in spans]
        return [piece.translate(None, b"\0") for piece in pieces] if self._is_padded else pieces


class _Line(NamedTuple):
    row: int
    column: int
    repetitions: range
    start: int
    length: int
    turns: int


def _lines(scores: Scores) -> Iterator[_Line]:
    matches = Recordings.of(scores)
    table = np.column_stack(
        [
            scores.rows[matches.pairings],
            scores.columns[matches.pairings],
            matches.repetitions,
            matches.copies,
            matches.stops - matches.starts,
        ]
    )
    for block in range(0, len(table), _LINES_AT_ONCE):
        for row, column, first, copies, turns in table[block : block + _LINES_AT_ONCE].tolist():
            for start in range(0, turns, LINE_TURNS):
                length = min(LINE_TURNS, turns - start)
                yield _Line(row, column, range(first, first + copies), start, length, turns)


def _grouped(lines: Iterable[_Line]) -> Iterator[list[_Line]]:
    group: list[_Line] = []
    turns = 0
    for line in lines:
        if turns + line.length > LINE_TURNS or len(group) == _LINES_AT_ONCE:
            yield group
            group, turns = [], 0
        group.append(line)
        turns += line.length
    yield group


class Transcriber:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._names = [to_json(name) for name in layout.names]
        self._actions = [_Words(names) for names in layout.actions]
        cells = [cell for row in layout.payoffs or () for cell in row]
        self._payoffs = [_Words(side) for side in zip(*cells, strict=True)]
        self._benches = [layout.benches[layout.seats_of(side)] for side in (0, 1)]
        self._expert_names = lru_cache(maxsize=1024)(
            lambda side, entrant: _Words(self._benches[side][entrant].names)
        )

    def lines(self, scores: Scores, read: ReadChunks) -> Iterator[bytes]:
        """Those of one tile. A history that is stored once is written for each repetition."""
        reel, names, repetitions = Reel(read), self._names, self._layout.repetitions
        for group in _grouped(_lines(scores)):
            spans = list(pairwise(np.cumsum([0, *(line.length for line in group)]).tolist()))
            stretch = reel.take(spans[-1][1])
            experts = (self._experts(stretch, spans, group, side) for side in (0, 1))
            for line, *tracks in zip(group, *self._play(stretch, spans), *experts, strict=True):
                body = _BODY % (line.start, line.turns, *tracks)
                first_id = (line.row * len(names) + line.column) * repetitions
                for nth in line.repetitions:
                    yield _HEAD % (first_id + nth, names[line.row], names[line.column], nth) + body

    def _play(self, stretch: Stretch, spans: Spans) -> list[list[bytes]]:
        """Both seats' actions, and then both seats' payoffs."""
        if not self._layout.is_cost_game:
            actions = stretch.actions(0), stretch.actions(1)
            outcomes = (actions[0] * len(self._layout.actions[1]) + actions[1]).astype(np.intp)
            return [
                *(self._actions[side].lists(actions[side], spans) for side in (0, 1)),
                *(words.lists(outcomes, spans) for words in self._payoffs),
            ]
        if self._layout.actions[0]:
            decisions = self._actions[0].lists(stretch.actions(0), spans)
        else:
            decisions = _each_written(stretch.paths, spans)
        nulls = [(b",null" * (stop - start))[1:] for start, stop in spans]
        costs = stretch.payoffs(self._layout, 0).tolist()
        return [decisions, nulls, _each_written(costs, spans), nulls]

    def _experts(
        self, stretch: Stretch, spans: Spans, group: list[_Line], side: int
    ) -> Iterator[bytes]:
        for line, (start, stop) in zip(group, spans, strict=True):
            entrant = line.column if side else line.row
            if entrant in self._benches[side]:
                words, followed = self._expert_names(side, entrant), stretch.experts(side)
                yield b"[%b]" % words.lists(followed[start:stop], [(0, line.length)])[0]
            else:
                yield b"null"


def _each_written(values: list[Any], spans: Spans) -> list[bytes]:
    return [to_json(values[start:stop])[1:-1] for start, stop in spans]
