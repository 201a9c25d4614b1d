"""A stretch of a match as lanes of cells: each side's moves, and the experts that it followed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.reports.curves import spaced
from app.reports.matches import History
from app.web import charts

CURVE_POINTS = 300


@dataclass(frozen=True)
class Mark:
    name: str
    symbol: str
    """Says what the colour says."""
    colour: str
    turns: int


@dataclass(frozen=True)
class Strip:
    player: str
    is_experts: bool
    cells: list[Mark]
    key: list[Mark]


Names = Sequence[Sequence[str]]
"""For each side. None are known of paths."""


def _symbols(names: Sequence[str], abbreviate: bool) -> list[str]:
    for length in (1, 2) if abbreviate else ():
        if len({name[:length] for name in names}) == len(names):
            return [name[:length] for name in names]
    return [str(number) for number, _ in enumerate(names, start=1)]


def _strip(player: str, values: Sequence[object], known: Sequence[str], is_experts: bool) -> Strip:
    """A few names keep their colours from page to page. Of many, the commonest get one."""
    counts = Counter(map(str, values))
    commonest = [name for name, _ in counts.most_common()]
    names = known or commonest
    symbols = dict(zip(names, _symbols(names, bool(known) and not is_experts), strict=True))
    marks = {
        name: Mark(name, symbols[name], charts.colour(index), counts[name])
        for index, name in enumerate(names if len(names) <= charts.COLOURS else commonest)
        if name in counts
    }
    return Strip(player, is_experts, [marks[str(value)] for value in values], list(marks.values()))


def strips(history: History, actions: Names = ((), ()), experts: Names = ((), ())) -> list[Strip]:
    """The two sides' moves lie next to each other, with their experts outside them."""
    found = []
    for side, player in enumerate(history.players):
        own = []
        if followed := history.experts[side]:
            own.append(_strip(player, followed, experts[side], is_experts=True))
        if history.actions[side] and history.actions[side][0] is not None:
            own.append(_strip(player, history.actions[side], actions[side], is_experts=False))
        found += own[::-1] if side else own
    return found


def running_score(history: History) -> charts.Chart:
    turns = spaced(len(history.payoffs[0]), CURVE_POINTS, "linear")
    row, column = history.players
    names = row, f"{column} (column)" if row == column else column
    return charts.lines(
        {
            name: (turns.tolist(), (np.array(paid).cumsum()[turns - 1] / turns).tolist())
            for name, paid in zip(names, history.payoffs, strict=True)
            if paid[0] is not None
        }
    )
