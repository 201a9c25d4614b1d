"""What each side of each pairing earned per turn."""

from collections.abc import Iterable, Iterator

import numpy as np
from pydantic_core import to_json

from app.engine.kernels import Floats
from app.engine.results import Layout, Scores
from app.fields import Answer
from app.reports.results import Results
from app.reports.standings import standings


class Payoffs(Answer):
    """What each side earned per turn, with that row in the row seat. Null without a result."""

    rows: list[str]
    columns: list[str]
    mean: list[list[float | None]]
    column_mean: list[list[float | None]]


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


def payoffs(results: Results, top: int | None = None) -> tuple[list[str], list[str], Floats]:
    """The rows, the columns and both sides' means. With `top`, only the leaders, in their order."""
    layout, means = results.layout, results.means()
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
