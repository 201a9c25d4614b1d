"""Histories as JSON Lines. A turn's text is looked up in a table, many turns at a time."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json

from app.engine.kernels import Ints
from app.engine.results import Layout, ReadChunks, Scores, Stretch, TapeReader, runs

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


class _Lines(NamedTuple):
    """An array by line for each field. A line has a match, or up to `LINE_TURNS` of one."""

    rows: Ints
    columns: Ints
    repetitions: Ints
    copies: Ints
    starts: Ints
    turns: Ints
    """Of the whole match."""


def _groups(scores: Scores) -> Iterator[tuple[_Lines, Spans]]:
    """A tile's lines, some at a time, and where each lies among the turns of its group."""
    matches = scores.recordings()
    turns = matches.stops - matches.starts
    match, nth = runs(-(-turns // LINE_TURNS))
    pairings, starts = matches.pairings[match], nth * LINE_TURNS
    lines = _Lines(
        scores.rows[pairings],
        scores.columns[pairings],
        matches.repetitions[match],
        matches.copies[match],
        starts,
        turns[match],
    )
    cuts = np.append(matches.starts[match] + starts, matches.stops[-1])
    first = 0
    while first < len(match):
        ends = cuts[first : first + _LINES_AT_ONCE + 1] - cuts[first]
        spans = list(pairwise(ends[ends <= LINE_TURNS].tolist()))
        yield _Lines(*(field[first : first + len(spans)] for field in lines)), spans
        first += len(spans)


class Transcriber:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._names = [to_json(name) for name in layout.names]
        self._actions = [_Words(names) for names in layout.actions]
        cells = [cell for row in layout.payoffs or () for cell in row]
        self._payoffs = [_Words(side) for side in zip(*cells, strict=True)]
        self._expert_names = lru_cache(maxsize=1024)(self._name_experts)

    def _name_experts(self, entrant: int, side: int) -> _Words | None:
        bench = self._layout.bench(entrant, side)
        return _Words(bench.names) if bench else None

    def lines(self, scores: Scores, read: ReadChunks) -> Iterator[bytes]:
        """Those of one tile. A history that is stored once is written for each repetition."""
        reader, names = TapeReader(read), self._names
        for lines, spans in _groups(scores):
            stretch = reader.take(spans[-1][1])
            rows, columns, repetitions, copies, starts, turns = (each.tolist() for each in lines)
            ids = self._layout.match_id(lines.rows, lines.columns, lines.repetitions).tolist()
            experts = (self._experts(stretch, spans, *seat) for seat in enumerate((rows, columns)))
            tracks = zip(starts, turns, *self._play(stretch, spans), *experts, strict=True)
            for match_id, row, column, repetition, count, body in zip(
                ids, rows, columns, repetitions, copies, map(_BODY.__mod__, tracks), strict=True
            ):
                for nth in range(count):
                    yield (
                        _HEAD % (match_id + nth, names[row], names[column], repetition + nth) + body
                    )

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
        self, stretch: Stretch, spans: Spans, side: int, entrants: list[int]
    ) -> list[bytes]:
        words = {entrant: self._expert_names(entrant, side) for entrant in set(entrants)}
        return [
            b"[%b]" % names.lists(stretch.experts(side)[start:stop], [(0, stop - start)])[0]
            if (names := words[entrant])
            else b"null"
            for entrant, (start, stop) in zip(entrants, spans, strict=True)
        ]


def _each_written(values: list[Any], spans: Spans) -> list[bytes]:
    return [to_json(values[start:stop])[1:-1] for start, stop in spans]
