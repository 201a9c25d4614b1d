"""Reads a tile's tape, a few chunks at a time."""

from collections.abc import Callable, Iterable, Iterator

from app.engine.kernels.structs import Ints
from app.engine.results.history import Stretch, cut
from app.engine.results.scores import Chunk

ReadChunks = Callable[[int, int], Iterable[Chunk]]
"""The chunks that hold the turns from one place on the tape up to another."""


def chunks_holding(read: ReadChunks, starts: Ints, stops: Ints) -> Iterator[Chunk]:
    """Each once, and none that lies wholly between these stretches."""
    position = 0
    while (unread := stops.searchsorted(position, side="right")) < len(stops):
        position = max(position, int(starts[unread]))
        (chunk,) = read(position, position + 1)
        position = chunk.stop
        yield chunk


class TapeReader:
    """Hands out a tape from its beginning, in stretches that need not fit its chunks."""

    def __init__(self, read: ReadChunks) -> None:
        self._read, self._position = read, 0
        self._held: list[Chunk] = []

    def take(self, turns: int) -> Stretch:
        start, stop = self._position, self._position + turns
        chunks = [*self._held, *self._read(self._held[0].stop if self._held else 0, stop)]
        self._held, self._position = chunks[-1:], stop
        return cut(chunks, start, stop)
