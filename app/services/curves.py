"""A pairing's learning curves, from its stored histories."""

from itertools import product

import numpy as np

from app.analysis.curves import LEVELS, Spacing, histogram, running_means, spaced
from app.engine.games.game import SEATS
from app.engine.kernels.structs import Floats, Ints
from app.engine.results.layout import Layout
from app.errors import ConflictError, NotFoundError
from app.schemas.insight import Curves, FinalScores, Histogram, SeatName
from app.services.pairings import Meeting
from app.services.results import numbers_of
from app.storage import documents
from app.storage.results import Results

MOST_TURNS, MOST_VALUES = 10**8, 2_000_000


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
        return _curves(results, Meeting(results, *seating), points, spacing, bins), 400 * points

    return documents.kept((results.id, "curves", seating, points, spacing, bins), make)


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


def _curves(results: Results, meeting: Meeting, points: int, spacing: Spacing, bins: int) -> Curves:
    if not meeting.counts:
        raise ConflictError("a program failed in this pairing, so it has no scores")
    lengths = np.concatenate([part.scores.lengths for part in meeting.parts])
    totals = np.concatenate([part.totals[:, meeting.side] for part in meeting.parts])
    first = meeting.parts[0]
    if first.scores.once[first.pairing]:
        read, copies = 1, len(lengths)
    else:
        within_turns = int(np.cumsum(lengths).searchsorted(MOST_TURNS, side="right"))
        within_values = MOST_VALUES // min(points, int(lengths.max()))
        read, copies = max(1, min(within_turns, within_values)), 1
    marks = spaced(int(lengths[:read].max()), points, spacing)
    means = _means(results, meeting, read, marks)
    edges, counts = histogram(totals / lengths, bins)
    names = [results.layout.names[number] for number in meeting.seats]
    return Curves(
        player=names[meeting.side],
        opponent=names[1 - meeting.side],
        seat=SEATS[meeting.side],
        repetitions_used=read * copies,
        turns=marks.tolist(),
        matches=(np.isfinite(means).sum(axis=0) * copies).tolist(),
        mean=np.nanmean(means, axis=0).tolist(),
        levels=list(LEVELS),
        quantiles=np.nanquantile(means, LEVELS, axis=0).tolist(),
        final=FinalScores(
            repetitions=len(lengths),
            score=meeting.score,
            quantiles=np.quantile(totals / lengths, LEVELS).tolist(),
            histogram=Histogram(edges=edges.tolist(), counts=counts.tolist()),
        ),
    )


def _means(results: Results, meeting: Meeting, repetitions: int, marks: Ints) -> Floats:
    blocks = []
    for part in meeting.parts:
        first = part.repetitions.start
        if first < repetitions:
            lengths = part.scores.lengths[: repetitions - first]
            start = part.scores.tape_start(part.pairing, first)
            chunks = results.chunks(part.batch, start, start + int(lengths.sum()))
            blocks.append(
                running_means(results.layout, meeting.side, chunks, start, lengths, marks)
            )
    return np.concatenate(blocks)
