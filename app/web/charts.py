"""The geometry of charts, in percent of their box. Templates draw them, and CSS colours them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from app import digits
from app.reports.curves import Curves, Histogram
from app.reports.standings import Standing
from app.web.wording import figure

COLOURS = 7
"""Of the Okabe-Ito palette. Whatever comes after them is grey."""
MOST_LINES = 24
CHARACTERS_ACROSS = 30
"""Of labels side by side, as many as fit on a phone."""
CIVIDIS = np.array(
    [(0, 34, 78), (53, 69, 108), (102, 105, 112), (148, 142, 119), (200, 184, 102), (254, 232, 56)]
)


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    whole: bool = False

    @classmethod
    def over(cls, values: ArrayLike, margin: float = 0.0, whole: bool = False) -> "Scale":
        known = np.asarray(values, float)
        known = known[np.isfinite(known)]
        low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
        if high - low <= max(1e-9 * abs(high), 1e-100):
            room = max(abs(high) / 10, 1.0)
        else:
            room = margin * (high - low)
        return cls(low - room, high + room, whole)

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def ticks(self, most: int = 6) -> list[tuple[float, str]]:
        """Round values, each as its place and its label."""
        rough = max((self.high - self.low) / most, self.whole)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        decimals = max(0, -math.floor(math.log10(step) + 1e-9))
        multiples = range(math.ceil(self.low / step), math.floor(self.high / step + 1e-9) + 1)
        return [(self.at(n * step), _label(n * step, step, decimals)) for n in multiples]

    def ticks_across(self) -> list[tuple[float, str]]:
        """For labels side by side, which are fewer when they are long."""
        ticks = self.ticks(5)
        characters = sum(len(label) for _, label in ticks)
        return ticks[:: max(1, math.ceil(characters / CHARACTERS_ACROSS))]


def _label(value: float, step: float, decimals: int) -> str:
    if step >= 1e12 or (decimals > 5 and abs(value) < 1e-4):
        return f"{round(value, decimals):z.12g}".replace("-", "−")
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if step >= size and value:
            return figure(value / size, 0) + suffix
    return figure(value, decimals)


@dataclass(frozen=True)
class Chart:
    x: Scale
    y: Scale
    lines: list[tuple[str, str]] = field(default_factory=list)
    """Each one's name and points."""
    areas: list[str] = field(default_factory=list)
    bars: list[tuple[float, float, float, str]] = field(default_factory=list)
    """Each one's left edge, width, height and description."""

    def points(self, xs: Sequence[float], ys: Sequence[float]) -> str:
        known = [(x, y) for x, y in zip(xs, ys, strict=True) if math.isfinite(y)]
        # A lone point needs a second, to be drawn as a dot.
        known *= 2 if len(known) == 1 else 1
        return " ".join(f"{self.x.at(x):g},{100 - self.y.at(y):.2f}" for x, y in known)


def colour(index: int) -> str:
    return f"c{min(index, COLOURS)}"


def lines(
    series: Mapping[str, tuple[Sequence[float], Sequence[float]]], whole: bool = True
) -> Chart:
    xs, ys = ([value for pair in series.values() for value in pair[axis]] for axis in (0, 1))
    chart = Chart(Scale.over(xs, whole=whole), Scale.over(ys, margin=0.05))
    chart.lines.extend((name, chart.points(*pair)) for name, pair in series.items())
    return chart


def table_lines(
    xs: Sequence[float], names: Sequence[str], table: ArrayLike, whole: bool = True
) -> Chart:
    """A line for each column. Where there are more than colours, the greatest come first."""
    columns = np.asarray(table, float).T
    order = np.arange(len(names))
    if len(names) > COLOURS:
        order = np.argsort(-np.nan_to_num(columns).mean(axis=1), kind="stable")[:MOST_LINES]
    return lines({names[index]: (xs, columns[index].tolist()) for index in order.tolist()}, whole)


def fan(curves: Curves) -> Chart:
    """The mean, inside the middle 50% and 90% of the repetitions."""
    level, turns = dict(zip(curves.levels, curves.quantiles, strict=True)), curves.turns
    y = Scale.over([level[0.05], level[0.95], curves.mean], margin=0.05)
    chart = Chart(Scale.over(turns, whole=True), y)
    chart.lines.append((curves.player, chart.points(turns, curves.mean)))
    for low, high in ((0.05, 0.95), (0.25, 0.75)):
        chart.areas.append(chart.points(turns + turns[::-1], level[low] + level[high][::-1]))
    return chart


def histogram(found: Histogram) -> Chart:
    chart = Chart(Scale.over(found.edges, 0.04), Scale(0, 1.05 * max(found.counts), whole=True))
    places = digits.decimals(found.edges)
    for low, high, count in zip(found.edges, found.edges[1:], found.counts, strict=False):
        left, right = chart.x.at(low), chart.x.at(high)
        width = right - left or 4
        about = f"{figure(low, places)} to {figure(high, places)}: {count:,}"
        chart.bars.append(((left + right - width) / 2, width, chart.y.at(count), about))
    return chart


def score_scale(rows: Iterable[Standing], with_quantiles: bool) -> Scale:
    values: list[float] = []
    for row in rows:
        if row.score is not None:
            values += [row.score, *(row.score_interval or ())]
            values += row.score_quantiles or () if with_quantiles else ()
    return Scale.over(values, margin=0.04)


def heat(percent: float) -> str:
    """A cell's style: its colour on the cividis scale, and ink that can be read on it."""
    stops = np.linspace(0, 100, len(CIVIDIS))
    shade = "".join(f"{round(np.interp(percent, stops, channel)):02x}" for channel in CIVIDIS.T)
    return f"background:#{shade};color:{'#000' if percent > 48 else '#fff'}"
