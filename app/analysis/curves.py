"""A pairing's running mean through time, and the spread of its final scores."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from app.engine.kernels.structs import Floats, Ints
from app.engine.results.layout import Layout
from app.engine.results.scores import Chunk
from app.engine.results.tape import cut

Spacing = Literal["linear", "log"]
LEVELS = (0, 0.05, 0.25, 0.5, 0.75, 0.95, 1)


def spaced(turns: int, points: int, spacing: Spacing) -> Ints:
    """Rising counts from 1 to `turns`: all of them, or else at most `points`."""
    if turns <= points:
        return np.arange(1, turns + 1)
    spread = np.geomspace if spacing == "log" else np.linspace
    return np.unique(spread(1, turns, points).round().astype(np.int64))


def running_means(
    layout: Layout, side: int, chunks: Iterable[Chunk], start: int, lengths: Ints, marks: Ints
) -> Floats:
    """By match and mark, for matches that lie end to end from `start`. NaN once one has ended.

    The last mark is at or past the end of every match.
    """
    starts = start + np.cumsum(lengths) - lengths
    ends = (starts[:, None] + np.minimum(marks, lengths[:, None])).ravel()
    sums = np.zeros(len(ends))
    for chunk in chunks:
        begin, stop = max(chunk.start, start), min(chunk.stop, int(ends[-1]))
        payoffs = cut([chunk], begin, stop, with_paths=False).payoffs(layout, side)
        first, last = ends.searchsorted(begin, side="right"), ends.searchsorted(stop)
        cuts = np.append(begin, ends[first:last]) - begin
        has_turns = np.diff(cuts, append=len(payoffs)) > 0
        sums[first : last + 1] += np.add.reduceat(payoffs, cuts) * has_turns
    means = sums.reshape(len(lengths), -1).cumsum(axis=1) / marks
    return np.where(marks <= lengths[:, None], means, np.nan)


def histogram(values: Floats, bins: int) -> tuple[Floats, Ints]:
    """Edges and counts. Values that are all equal get one bin, of no width."""
    edges = np.unique(np.linspace(values.min(), values.max(), bins + 1))
    if len(edges) == 1:
        edges = edges.repeat(2)
    return edges, np.histogram(values, edges)[0]
