"""A stretch of one match, cut from the chunks of its tile."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.engine.games.view import SEATS
from app.engine.kernels.structs import Floats
from app.engine.results.layout import Layout
from app.engine.results.scores import Chunk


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


def cut(chunks: Iterable[Chunk], start: int, stop: int, with_paths: bool = True) -> Stretch:
    """The turns from `start` to `stop` on the tape."""
    pieces: dict[str, list[NDArray[Any]]] = {}
    paths: list[list[int]] = []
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
                paths += [logged[number] for number in numbers[part].tolist()]
    return Stretch({name: np.concatenate(parts) for name, parts in pieces.items()}, paths)


def _split(words: list[int]) -> list[list[int]]:
    paths, position = [], 0
    while position < len(words):
        paths.append(words[position + 1 : position + 1 + words[position]])
        position += 1 + words[position]
    return paths
