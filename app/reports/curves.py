"""A pairing's running mean through time, and the spread of its final scores."""

from collections.abc import Iterable
from itertools import product
from typing import Literal

import numpy as np

from app.engine.games import SEATS, SeatName
from app.engine.kernels import Floats, Ints
from app.engine.results import Chunk, Layout, cut
from app.errors import ConflictError, NotFoundError
from app.fields import Answer
from app.reports.pairings import PairingResult
from app.reports.results import Results, numbers_of

MOST_TURNS, MOST_VALUES = 10**8, 2_000_000
Spacing = Literal["linear", "log"]
LEVELS = (0, 0.05, 0.25, 0.5, 0.75, 0.95, 1)


class Histogram(Answer):
    edges: list[float]
    counts: list[int]
    """One fewer than the edges. A bin includes its lower edge, and the last one both."""


class FinalScores(Answer):
    """Each match's total over its turns, for all the repetitions."""

    repetitions: int
    score: float
    """The pairing's: its total over its turns, in which a longer match weighs more."""
    quantiles: list[float]
    histogram: Histogram


class Curves(Answer):
    """The player's mean payoff so far, or in a cost game its mean cost."""

    player: str
    opponent: str
    seat: SeatName
    repetitions_used: int
    """The curves are of the first so many."""
    turns: list[int]
    """The turns played at each point."""
    matches: list[int]
    """At each point, how many of the repetitions used had lasted that long."""
    mean: list[float]
    levels: list[float]
    quantiles: list[list[float]]
    """A curve for each of `levels`."""
    final: FinalScores


def of(
    results: Results,
    player: str,
    opponent: str,
    seat: SeatName | None = None,
    points: int = 200,
    spacing: Spacing = "linear",
    bins: int = 40,
) -> Curves:
    seating = _seating(results.layout, player, opponent, seat)

    def make() -> tuple[Curves, int]:
        pairing = PairingResult(results, *seating)
        return _curves(results, pairing, points, spacing, bins), 400 * points

    return results.kept(("curves", seating, points, spacing, bins), make)


def _seating(
    layout: Layout, player: str, opponent: str, seat: SeatName | None
) -> tuple[int, int, int]:
    """The two entrants, and the first one's side."""
    sides = [SEATS.index(seat)] if seat and not layout.seats_are_one else [0, 1]
    numbers = numbers_of(layout, player), numbers_of(layout, opponent)
    for side, one, other in product(sides, *numbers):
        met = layout.meets[other, one] if side else layout.meets[one, other]
        if met and not (side and layout.is_cost_game):
            return one, other, side
    where = f" from the {seat} seat" if seat else ""
    raise NotFoundError(f"{player!r} has no score against {opponent!r}{where}")


def _curves(
    results: Results, pairing: PairingResult, points: int, spacing: Spacing, bins: int
) -> Curves:
    if not pairing.counts:
        raise ConflictError("a program failed in this pairing, so it has no scores")
    lengths, totals = pairing.lengths, pairing.totals
    first = pairing.parts[0]
    if first.scores.once[first.pairing]:
        read, copies = 1, len(lengths)
    else:
        within_turns = int(np.cumsum(lengths).searchsorted(MOST_TURNS, side="right"))
        within_values = MOST_VALUES // min(points, int(lengths.max()))
        read, copies = max(1, min(within_turns, within_values)), 1
    marks = spaced(int(lengths[:read].max()), points, spacing)
    means = _means(results, pairing, read, marks)
    edges, counts = histogram(totals / lengths, bins)
    names = [results.layout.names[number] for number in pairing.seats]
    return Curves(
        player=names[pairing.side],
        opponent=names[1 - pairing.side],
        seat=SEATS[pairing.side],
        repetitions_used=read * copies,
        turns=marks.tolist(),
        matches=(np.isfinite(means).sum(axis=0) * copies).tolist(),
        mean=np.nanmean(means, axis=0).tolist(),
        levels=list(LEVELS),
        quantiles=np.nanquantile(means, LEVELS, axis=0).tolist(),
        final=FinalScores(
            repetitions=len(lengths),
            score=pairing.score,
            quantiles=np.quantile(totals / lengths, LEVELS).tolist(),
            histogram=Histogram(edges=edges.tolist(), counts=counts.tolist()),
        ),
    )


def _means(results: Results, pairing: PairingResult, repetitions: int, marks: Ints) -> Floats:
    blocks = []
    for part in pairing.parts:
        first = part.repetitions.start
        if first < repetitions:
            lengths = part.scores.lengths[: repetitions - first]
            start = part.scores.tape_start(part.pairing, first)
            chunks = results.chunks(part.batch, start, start + int(lengths.sum()))
            blocks.append(
                running_means(results.layout, pairing.side, chunks, start, lengths, marks)
            )
    return np.concatenate(blocks)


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
