"""Reads stretches of a tile's tape from its chunks."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.engine.games import SEATS
from app.engine.kernels import Floats, Ints
from app.engine.results.layout import Layout
from app.engine.results.scores import Chunk

ReadChunks = Callable[[int, int], Iterable[Chunk]]
"""The chunks that hold the turns from one place on the tape up to another."""


@dataclass(frozen=True)
class Stretch:
    tracks: dict[str, NDArray[Any]]
    paths: list[list[int]]
    """On a graph, each turn's edges."""

    def actions(self, side: int) -> NDArray[np.uint16]:
        return self.tracks[f"{SEATS[side]}_actions"]

    def experts(self, side: int) -> NDArray[np.uint16]:
        return self.tracks[f"{SEATS[side]}_experts"]

    def payoffs(self, layout: Layout, side: int) -> Floats:
        """In a cost game, the costs that the row paid."""
        if layout.is_cost_game:
            return self.tracks["costs"]
        table: Floats = layout.payoff_table[..., side]
        return table[self.actions(0), self.actions(1)]


def cut(
    chunks: Iterable[Chunk],
    start: int,
    stop: int,
    with_paths: bool = True,
    enough_edges: float = math.inf,
) -> Stretch:
    """The turns from `start` to `stop` on the tape, or to the chunk that brings enough edges."""
    pieces: dict[str, list[NDArray[Any]]] = {}
    paths: list[list[int]] = []
    edges = 0
    for chunk in chunks:
        if chunk.stop < start or stop <= chunk.start:
            continue
        part = slice(max(start - chunk.start, 0), stop - chunk.start)
        for name, track in chunk.tracks.items():
            if name != "paths":
                pieces.setdefault(name, []).append(track[part])
            elif with_paths:
                logged = _split(track.tolist())
                numbers = np.cumsum(chunk.tracks["row_actions"], dtype=np.int64) - 1
                taken = [logged[number] for number in numbers[part].tolist()]
                paths += taken
                edges += sum(map(len, taken))
        if edges >= enough_edges:
            break
    return Stretch({name: np.concatenate(parts) for name, parts in pieces.items()}, paths)


def _split(words: list[int]) -> list[list[int]]:
    paths, position = [], 0
    while position < len(words):
        paths.append(words[position + 1 : position + 1 + words[position]])
        position += 1 + words[position]
    return paths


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
