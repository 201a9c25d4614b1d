"""Reads a finished tournament's matches and their histories."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.engine.results.layout import Layout
from app.engine.results.scores import Fault
from app.engine.results.tape import Stretch, cut
from app.errors import InvalidError, NotFoundError
from app.schemas.results import History, Match
from app.services.results import numbers_of
from app.storage.results import Part, Results


def pairings(
    layout: Layout, player: str | None = None, opponent: str | None = None
) -> NDArray[Any]:
    """Those of one entrant or of two, whichever seats they had, coded as in the layout."""
    named = [numbers_of(layout, name) for name in (player, opponent) if name is not None]
    if not named:
        return layout.pairings
    count = len(layout.names)
    one, other = np.array(named[0])[:, None], np.array(named[1]) if named[1:] else np.arange(count)
    either_way: NDArray[Any] = np.union1d(one * count + other, other * count + one)
    return either_way.compress(layout.meets.ravel()[either_way])


def listed(results: Results, chosen: NDArray[Any], start: int = 0) -> Iterator[Match]:
    """The matches of some pairings, from any place in that list."""
    skipped_pairings, first_repetition = divmod(start, results.layout.repetitions)
    for pairing in chosen[skipped_pairings:]:
        for part in results.parts(*divmod(int(pairing), len(results.layout.names))):
            for repetition in range(
                max(first_repetition, part.repetitions.start), part.repetitions.stop
            ):
                yield _match(results.layout, part, repetition)
        first_repetition = 0


def page(
    results: Results, player: str | None, opponent: str | None, start: int, limit: int
) -> list[Match]:
    return list(islice(listed(results, pairings(results.layout, player, opponent), start), limit))


def _match(layout: Layout, part: Part, repetition: int) -> Match:
    scores, index = part.scores, repetition - part.scores.first_repetition
    row, column = int(scores.rows[part.pairing]), int(scores.columns[part.pairing])
    row_total, column_total = part.totals[index].tolist()
    faults = {
        fault.side: Fault(**fault.model_dump())
        for fault in scores.faults
        if (fault.row, fault.column, fault.repetition) == (row, column, repetition)
    }
    return Match(
        id=layout.match_id(row, column, repetition),
        players=(layout.names[row], layout.names[column]),
        repetition=repetition,
        turns=scores.lengths[index],
        totals=(row_total, None if layout.is_cost_game else column_total),
        faults=(faults.get(0), faults.get(1)) if faults else None,
    )


def seats_of(layout: Layout, match_id: int) -> tuple[int, int, int]:
    """A match's row, column and repetition."""
    pairing, repetition = divmod(match_id, layout.repetitions)
    if not 0 <= pairing < layout.meets.size or not layout.meets.flat[pairing]:
        raise NotFoundError(f"there is no match {match_id}")
    return *divmod(pairing, len(layout.names)), repetition


def _locate(results: Results, match_id: int) -> tuple[Part, int]:
    row, column, repetition = seats_of(results.layout, match_id)
    return next(
        part for part in results.parts(row, column) if repetition in part.repetitions
    ), repetition


def get(results: Results, match_id: int) -> Match:
    return _match(results.layout, *_locate(results, match_id))


def history(results: Results, match_id: int, start: int, limit: int) -> History:
    part, repetition = _locate(results, match_id)
    match = _match(results.layout, part, repetition)
    if start > match.turns:
        raise InvalidError(f"the match has {match.turns} turns", "start")
    first = part.scores.tape_start(part.pairing, repetition)
    begin, stop = first + start, first + min(start + limit, match.turns)
    # An empty page still needs a chunk, which says what tracks there are.
    chunks = results.chunks(part.batch, min(begin, stop - 1), stop)
    return written(results.layout, match, start, cut(chunks, begin, stop))


def written(layout: Layout, match: Match, start: int, stretch: Stretch) -> History:
    """A stretch of a match, with its actions and experts by name."""

    def named(names: list[str], indices: NDArray[np.uint16]) -> list[str]:
        return list(np.array(names, object)[indices].tolist())

    actions: list[Any] = []
    payoffs: list[Any] = []
    experts = []
    for side, entrant in enumerate(seats_of(layout, match.id)[:2]):
        bench = layout.bench(entrant, side)
        experts.append(named(bench.names, stretch.experts(side)) if bench else None)
        if side and layout.is_cost_game:
            actions.append([None] * len(payoffs[0]))
            payoffs.append(actions[-1])
        else:
            names = layout.actions[side]
            actions.append(named(names, stretch.actions(side)) if names else stretch.paths)
            payoffs.append(stretch.payoffs(layout, side).tolist())
    # Checking 100,000 turns that are right by construction would take longer than reading them.
    return History.model_construct(
        players=match.players,
        start=start,
        turns=match.turns,
        actions=(actions[0], actions[1]),
        payoffs=(payoffs[0], payoffs[1]),
        experts=(experts[0], experts[1]),
    )
