"""How many digits figures need when they stand together, on a page or in a terminal."""

import math
from collections.abc import Iterable
from itertools import pairwise

# Figures that differ by less than this share of the largest differ by rounding alone.
ROUNDING = 1e-12
SIGNIFICANT, MOST_DECIMALS = 3, 9

Figures = Iterable[float | None]


def decimals(*columns: Figures, margins: Figures = (), least: int = 3, finest: float = 0) -> int:
    """The fewest with which figures that differ in a column look different.

    The largest figure also keeps three digits, and only 0 looks like 0, among the intervals'
    `margins` too. Differences below `finest` need not show.
    """
    known = [{0.0, *_known(column)} for column in columns]
    known += [{0.0, margin} for margin in _known(margins)]
    size = max((abs(figure) for column in known for figure in column), default=0.0)
    if not size:
        return least
    ignored = max(finest, ROUNDING * size)
    neighbours = (pair for column in known for pair in pairwise(sorted(column)))
    apart = [(low, high) for low, high in neighbours if high - low > ignored]
    places = max(least, SIGNIFICANT - 1 - math.floor(math.log10(size)))
    while any(round(low, places) == round(high, places) for low, high in apart):
        places += 1
    return places


def written(figure: float, places: int, sign: str = "", grouping: str = "") -> str:
    """To so many decimals, or with an exponent in place of a long run of zeros."""
    rounded = round(figure, places)
    if abs(rounded) >= 1e9 or (places > MOST_DECIMALS and abs(rounded) < 1e-4):
        return f"{rounded:{sign}z{grouping}.15g}"
    return f"{rounded:{sign}z{grouping}.{places}f}"


def margin_of(interval: Iterable[float] | None) -> float | None:
    if interval is None:
        return None
    low, high = interval
    return (high - low) / 2


def _known(figures: Figures) -> list[float]:
    return [figure for figure in figures if figure is not None and math.isfinite(figure)]
