"""How often each player took each action, met each outcome, and gave each reply."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from app.engine.games import ROW, SEATS, SeatName
from app.engine.kernels import Ints
from app.engine.results import Layout
from app.errors import ConflictError
from app.fields import Answer
from app.reports.failures import culprits
from app.reports.outcome_counts import MOST_CELLS, OutcomeTally, Shape
from app.reports.results import Results, numbers_of

Subject = tuple[int, int]
"""An entrant and its seat."""


class Outcomes(Answer):
    """Shares of a player's turns. An outcome is `own,opponent`, or a cost game's decision."""

    name: str
    seat: SeatName | None
    """Null in a symmetric round robin, where both seats are counted together."""
    turns: int
    cooperation_rate: float | None
    """The share of C, where the actions are C and D."""
    actions: dict[str, float]
    outcomes: dict[str, float]
    openings: dict[str, float] | None
    """The share of matches that it began with each action. Null where `replies` is."""
    replies: dict[str, dict[str, float]] | None
    """For each outcome that was followed by a turn, the share of each action on that turn. Null
    in a game with more combinations of outcome and reply than 64 actions a side give."""


def page(
    results: Results, player: str | None, opponent: str | None, start: int, limit: int
) -> tuple[list[Outcomes], bool]:
    """The items, and whether more follow. With many actions, there are fewer than `limit`."""
    layout = results.layout
    if not layout.actions[ROW]:
        raise ConflictError("paths are too many to count as outcomes: a match's history has them")
    present = _present(results)
    rivals = present.copy()
    if opponent is not None:
        rivals &= np.isin(np.arange(len(rivals)), numbers_of(layout, opponent))
    players = sorted(layout.players) if player is None else numbers_of(layout, player)[:1]
    everyone = [
        (entrant, side)
        for entrant in players
        for side in layout.player_sides
        if present[entrant] and rivals[layout.rivals(entrant, side)].any()
    ]
    shape = Shape.of(layout)
    subjects = everyone[start:][: min(limit, max(1, MOST_CELLS // shape.cells))]
    if not subjects:
        return [], False

    def count() -> tuple[OutcomeTally, int]:
        size = 16 * len(subjects) * shape.cells + 20 * len(rivals)
        return _tally(results, shape, subjects, rivals), size

    tally = results.kept(("outcomes", tuple(subjects), rivals.tobytes()), count)
    items = [_report(layout, tally, index, *subject) for index, subject in enumerate(subjects)]
    return items, start + len(subjects) < len(everyone)


def _present(results: Results) -> NDArray[np.bool_]:
    """As in the standings, an entrant that failed counts toward nothing."""

    def find() -> tuple[NDArray[np.bool_], int]:
        present = np.ones(len(results.layout.names), np.bool_)
        if not results.layout.forgiving:
            faults = (fault for scores in results.all_scores() for fault in scores.faults)
            present[list(culprits(faults, present))] = False
        return present, present.nbytes

    return results.kept("present", find)


def _tally(
    results: Results, shape: Shape, subjects: list[Subject], rivals: NDArray[np.bool_]
) -> OutcomeTally:
    whose = np.full((2, len(rivals)), -1)
    for index, (entrant, side) in enumerate(subjects):
        whose[slice(None) if results.layout.seats_are_one else side, entrant] = index
    tally = OutcomeTally(shape, whose, rivals)
    for batch in results.entrant_batches():
        spans = [slice(*ends) for ends in results.bounds[batch].reshape(2, 2)]
        if any(whose[s, spans[s]].max() >= 0 and rivals[spans[1 - s]].any() for s in (0, 1)):
            tally.add(results.scores(batch), partial(results.chunks, batch))
    return tally


def _report(layout: Layout, tally: OutcomeTally, index: int, entrant: int, side: int) -> Outcomes:
    own, theirs = layout.actions[side], layout.actions[1 - side]
    keys = [f"{mine},{other}" for mine in own for other in theirs] or own
    outcomes = tally.outcomes(index)
    actions = _shares(own, outcomes.reshape(len(own), -1).sum(axis=1))
    openings = replies = None
    if tally.shape.has_replies:
        openings = _shares(own, tally.openings(index))
        followed = zip(keys, tally.replies(index), strict=True)
        replies = {key: _shares(own, counts) for key, counts in followed if counts.any()}
    return Outcomes(
        name=layout.names[entrant],
        seat=None if layout.seats_are_one else SEATS[side],
        turns=int(outcomes.sum()),
        cooperation_rate=actions["C"] if set(own) == {"C", "D"} else None,
        actions=actions,
        outcomes=_shares(keys, outcomes),
        openings=openings,
        replies=replies,
    )


def _shares(names: list[str], counts: Ints) -> dict[str, float]:
    return dict(zip(names, (counts[: len(names)] / counts.sum()).tolist(), strict=True))
