"""Numbers and text as people read them."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from markupsafe import Markup, escape

from app import digits
from app.formats.outline import outline


def number(value: float | None, decimals: int = 3, sign: str = "") -> str:
    """A number that stands alone."""
    if value is None or math.isnan(value):
        return "–"
    size = abs(value)
    if size >= 1e9 or 1e-12 < size < 10**-decimals:
        text = f"{value:{sign}.{decimals if size > 1 else 2}g}"
    else:
        text = f"{value:{sign}z,.{decimals if size < 1000 else 0}f}"
    return text.replace("-", "−")


def figure(value: float | None, decimals: int, sign: str = "") -> str:
    """One of several, all with the decimals that tell them apart."""
    if value is None or math.isnan(value):
        return "–"
    return digits.written(value, decimals, sign, ",").replace("-", "−")


def margin(interval: tuple[float, float] | None, decimals: int) -> str:
    return f"± {figure(digits.margin_of(interval), decimals)}" if interval else ""


def decimals_for(rows: Iterable[object], *fields: str) -> int:
    """For these columns of a table, and the intervals of those that have them."""
    rows = list(rows)
    intervals = (getattr(row, f"{field}_interval", None) for field in fields for row in rows)
    columns = ([getattr(row, field) for row in rows] for field in fields)
    return digits.decimals(*columns, margins=map(digits.margin_of, intervals))


def brief(value: float, significant: int = 6) -> str:
    """Without trailing zeros."""
    is_whole = 10 ** (significant - 1) <= abs(value) < 1e15
    return format(value, ",.0f" if is_whole else f"z,.{significant}g").replace("-", "−")


def percent(share: float) -> str:
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def counted(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"


def prose(text: str | None) -> Markup:
    """A docstring, whose backticks mark code."""
    pieces = enumerate((text or "").split("`"))
    return Markup().join(
        Markup("<code>%s</code>") % piece if index % 2 else escape(piece) for index, piece in pieces
    )


FILTERS: dict[str, Callable[..., Any]] = {
    "number": number,
    "figure": figure,
    "margin": margin,
    "decimals": digits.decimals,
    "decimals_for": decimals_for,
    "brief": brief,
    "percent": percent,
    "counted": counted,
    "prose": prose,
    "outline": outline,
    "whole": "{:,}".format,
    "heading": lambda name: name.replace("-", " ").replace("_", " ").capitalize(),
}
