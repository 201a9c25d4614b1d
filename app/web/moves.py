"""A stretch of a match as lanes of cells: each side's moves, and the experts that it followed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.analysis.curves import spaced
from app.schemas.results import History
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
class Lane:
    player: str
    is_experts: bool
    cells: list[Mark]
    key: list[Mark]


def _symbols(names: Sequence[str]) -> list[str]:
    for length in (1, 2):
        if len({name[:length] for name in names}) == len(names):
            return [name[:length] for name in names]
    return [str(number) for number, _ in enumerate(names, start=1)]


def _lane(player: str, values: Sequence[object], actions: Sequence[str], of_experts: bool) -> Lane:
    """A game's actions keep their colours. Paths and experts get theirs by how often they occur."""
    counts = Counter(map(str, values))
    if not actions:
        names = [name for name, _ in counts.most_common()]
        symbols = [str(number) for number, _ in enumerate(names, start=1)]
    else:
        names, symbols = list(actions), _symbols(actions)
    marks = {
        name: Mark(name, symbol, charts.colour(index), counts[name])
        for index, (name, symbol) in enumerate(zip(names, symbols, strict=True))
        if name in counts
    }
    return Lane(player, of_experts, [marks[str(value)] for value in values], list(marks.values()))


def lanes(history: History, actions: Sequence[Sequence[str]]) -> list[Lane]:
    """The two sides' moves lie next to each other, with their experts outside them."""
    found = []
    for side, player in enumerate(history.players):
        own = []
        if experts := history.experts[side]:
            own.append(_lane(player, experts, (), of_experts=True))
        if history.actions[side] and history.actions[side][0] is not None:
            own.append(_lane(player, history.actions[side], actions[side], of_experts=False))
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
