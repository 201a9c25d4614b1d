"""Prints the figures of the examples as Markdown tables."""

from collections.abc import Callable, Sequence
from inspect import getdoc
from typing import Any

from app.client import Client

Table = list[dict[str, Any]]
"""A dictionary for each row, by column heading."""


def cell(value: object) -> str:
    match value:
        case None:
            return "none"
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:z,.3f}" if abs(value) < 10 else f"{value:,.1f}"
    return str(value)


def markdown(table: Table) -> str:
    lines = [list(table[0]), *([cell(value) for value in row.values()] for row in table)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def report(claims: Sequence[Callable[[Client], Table]], preface: str | None) -> None:
    print(preface)
    with Client() as client:
        for claim in claims:
            print(f"{getdoc(claim)}\n\n{markdown(claim(client))}\n", flush=True)
