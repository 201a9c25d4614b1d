"""A tournament's matches and their histories."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json

from app import limits
from app.engine.results import Fault, Layout, Stretch, cut
from app.errors import InvalidError
from app.fields import Answer
from app.reports.results import Part, Results, numbers_of

NUMBER_BYTES = 25
# Leaves room in a page for the costs and experts, and for one more chunk's edges.
ENOUGH_EDGES = 2**20


class Match(Answer):
    id: int
    players: tuple[str, str]
    repetition: int
    turns: int
    totals: tuple[float, float | None]
    """In a cost game, the player's cost and null."""
    faults: tuple[Fault | None, Fault | None] | None = None
    """How a seat's program failed, on the first match of the pairing in which it did."""


class History(Answer):
    """Each list holds the row's turns and then the column's."""

    players: tuple[str, str]
    start: int
    turns: int
    """Of the whole match."""
    actions: tuple[list[str] | list[list[int]], list[str] | list[None]]
    """By name, and a path as its edges' indices. An opponent in a cost game has none."""
    payoffs: tuple[list[float], list[float] | list[None]]
    """In a cost game, the costs paid."""
    experts: tuple[list[str] | None, list[str] | None]
    next: str | None = None

    def as_json(self) -> bytes:
        """Far quicker than `model_dump_json`, which tries each union's branches on every turn."""
        return to_json(dict(self))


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
    results: Results,
    player: str | None = None,
    opponent: str | None = None,
    start: int = 0,
    limit: int = 100,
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


def _locate(results: Results, match_id: int) -> tuple[Part, int]:
    row, column, repetition = results.layout.place_of(match_id)
    return next(
        part for part in results.parts(row, column) if repetition in part.repetitions
    ), repetition


def get(results: Results, match_id: int) -> Match:
    return _match(results.layout, *_locate(results, match_id))


def stretch(
    results: Results,
    match_id: int,
    start: int = 0,
    limit: int | None = None,
    enough_edges: float = math.inf,
) -> Stretch:
    """A match's turns as arrays of indices. On a graph, it ends soon after `enough_edges`."""
    part, repetition = _locate(results, match_id)
    turns = int(part.scores.lengths[repetition - part.repetitions.start])
    if start > turns:
        raise InvalidError(f"the match has {turns} turns", "start")
    first = part.scores.tape_start(part.pairing, repetition)
    begin, stop = first + start, first + min(start + (limit or turns), turns)
    # An empty page still needs a chunk, which says what tracks there are.
    return cut(
        results.chunks(part.batch, min(begin, stop - 1), stop),
        begin,
        stop,
        enough_edges=enough_edges,
    )


def _most_bytes_a_turn(layout: Layout, match_id: int) -> int:
    """In JSON, without its path."""
    size = 0
    for side, entrant in enumerate(layout.place_of(match_id)[:2]):
        bench = layout.bench(entrant, side)
        for names in (layout.actions[side], bench.names if bench else ()):
            size += max((len(to_json(name)) + 1 for name in names), default=0)
    return size + 2 * NUMBER_BYTES


def history(results: Results, match_id: int, start: int = 0, limit: int | None = None) -> History:
    """The same, with the actions and experts by name. A page has fewer turns if they are long."""
    layout, match = results.layout, get(results, match_id)
    if limit is None:
        played = stretch(results, match_id, start)
    else:
        fitting = limits.PAGE_BYTES.most // _most_bytes_a_turn(layout, match_id)
        played = stretch(results, match_id, start, min(limit, fitting), ENOUGH_EDGES)

    def named(names: list[str], indices: NDArray[np.uint16]) -> list[str]:
        return list(np.array(names, object)[indices].tolist())

    actions: list[Any] = []
    payoffs: list[Any] = []
    experts = []
    for side, entrant in enumerate(layout.place_of(match.id)[:2]):
        bench = layout.bench(entrant, side)
        experts.append(named(bench.names, played.experts(side)) if bench else None)
        if side and layout.is_cost_game:
            actions.append([None] * len(payoffs[0]))
            payoffs.append(actions[-1])
        else:
            names = layout.actions[side]
            actions.append(named(names, played.actions(side)) if names else played.paths)
            payoffs.append(played.payoffs(layout, side).tolist())
    # Checking 100,000 turns that are right by construction would take longer than reading them.
    return History.model_construct(
        players=match.players,
        start=start,
        turns=match.turns,
        actions=(actions[0], actions[1]),
        payoffs=(payoffs[0], payoffs[1]),
        experts=(experts[0], experts[1]),
    )
