"""Numbers and text as people read them."""

import json
import math
from collections.abc import Callable
from typing import Any

from markupsafe import Markup, escape

LONGEST_DEFINITION = 20_000
LINE = 76


def number(value: float | None, decimals: int = 3, sign: str = "") -> str:
    if value is None or math.isnan(value):
        return "–"
    size = abs(value)
    if size >= 1e9 or 1e-12 < size < 10**-decimals:
        text = f"{value:{sign}.{decimals if size > 1 else 2}g}"
    else:
        text = f"{value:{sign}z,.{decimals if size < 1000 else 0}f}"
    return text.replace("-", "−")


def brief(value: float) -> str:
    """Without trailing zeros."""
    return format(value, ",.0f" if 1e5 <= abs(value) < 1e15 else "z,.6g").replace("-", "−")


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


def outline(value: Any, indent: str = "", longest: int | None = LONGEST_DEFINITION) -> str:
    """JSON in which whatever fits on a line stays on one."""
    flat = json.dumps(value, ensure_ascii=False)
    if longest and len(flat) > longest:
        return f"{flat[:longest]} …"
    if len(indent + flat) <= LINE or not isinstance(value, dict | list):
        return flat
    inner = f"{indent}  "
    if isinstance(value, dict):
        lines = [f"{outline(key)}: {outline(item, inner, None)}" for key, item in value.items()]
    elif any(isinstance(item, dict | list) for item in value):
        lines = [outline(item, inner, None) for item in value]
    else:
        return flat
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{flat[-1]}"


FILTERS: dict[str, Callable[..., Any]] = {
    "number": number,
    "brief": brief,
    "percent": percent,
    "counted": counted,
    "prose": prose,
    "outline": outline,
    "whole": "{:,}".format,
    "heading": lambda name: name.replace("-", " ").replace("_", " ").capitalize(),
}
