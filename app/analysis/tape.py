"""Where a tile's matches lie on its tape, and the chunks that hold them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from app.analysis.history import Stretch, cut
from app.engine.results import Chunk, Scores
from app.engine.structs import Ints

ReadChunks = Callable[[int, int], Iterable[Chunk]]
"""The chunks that hold the turns from one place on the tape up to another."""


@dataclass(frozen=True)
class Recordings:
    """Stored matches, in the tape's order."""

    pairings: Ints
    repetitions: Ints
    copies: Ints
    """How many repetitions each stands for, from its own on."""
    starts: Ints
    stops: Ints

    @classmethod
    def of(cls, scores: Scores) -> Self:
        counts = np.where(scores.once, 1, len(scores.lengths))
        pairings = np.repeat(np.arange(len(counts)), counts)
        nth = np.arange(len(pairings)) - (np.cumsum(counts) - counts)[pairings]
        stops = np.cumsum(scores.lengths[nth])
        copies = (len(scores.lengths) // counts)[pairings]
        starts = stops - scores.lengths[nth]
        return cls(pairings, nth + scores.first_repetition, copies, starts, stops)

    def within(self, chunk: Chunk) -> slice:
        first = self.stops.searchsorted(chunk.start, side="right")
        return slice(first, self.starts.searchsorted(chunk.stop))


def chunks_holding(read: ReadChunks, starts: Ints, stops: Ints) -> Iterator[Chunk]:
    """Each once, and none that lies wholly between these stretches."""
    position = 0
    while (unread := stops.searchsorted(position, side="right")) < len(stops):
        position = max(position, int(starts[unread]))
        (chunk,) = read(position, position + 1)
        position = chunk.stop
        yield chunk


class Reel:
    """Hands out a tape from its beginning, in stretches that need not fit its chunks."""

    def __init__(self, read: ReadChunks) -> None:
        self._read, self._position = read, 0
        self._held: list[Chunk] = []

    def take(self, turns: int) -> Stretch:
        start, stop = self._position, self._position + turns
        chunks = [*self._held, *self._read(self._held[0].stop if self._held else 0, stop)]
        self._held, self._position = chunks[-1:], stop
        return cut(chunks, start, stop)
