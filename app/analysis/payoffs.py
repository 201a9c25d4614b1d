"""What each side of each pairing earned per turn."""

from collections.abc import Iterable

import numpy as np

from app.engine.kernels.structs import Floats
from app.engine.results.layout import Layout
from app.engine.results.scores import Scores


def mean_payoffs(layout: Layout, all_scores: Iterable[Scores]) -> Floats:
    """At `[side, row, column]`, in the roster's order. NaN where there is no result."""
    rows, columns = layout.players, layout.opponents or layout.players
    row_of, column_of = (np.zeros(len(layout.names), np.int64) for _ in range(2))
    row_of[rows], column_of[columns] = np.arange(len(rows)), np.arange(len(columns))

    means = np.zeros((2, len(rows), len(columns)))
    played = np.zeros(means.shape[1:], np.bool_)
    lengths = np.zeros(layout.repetitions)
    broken = []
    for scores in all_scores:
        lengths[scores.first_repetition :][: len(scores.lengths)] = scores.lengths
        cells = row_of[scores.rows], column_of[scores.columns]
        played[cells] = True
        for side in (0, 1):
            means[side][cells] += scores.totals[..., side].sum(axis=1)
        broken += [(row_of[fault.row], column_of[fault.column]) for fault in scores.faults]
    means /= lengths.sum()
    if broken and not layout.forgiving:
        played[tuple(np.array(broken).T)] = False
    np.copyto(means, np.nan, where=~played)
    if layout.is_cost_game:
        means[1] = np.nan
    if layout.symmetric:
        # The pair met once, and the other seating is its mirror image.
        for side in (0, 1):
            np.copyto(means[side], means[1 - side].T, where=played.T & ~played)
    return means
