"""Text and tables in which users' text stays text: no markup, and no control characters."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from app import digits

LEAST_DECIMALS = 4

# Controls, line and paragraph separators, changes of writing direction, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class _Console(Console):
    def on_broken_pipe(self) -> None:
        self.quiet = True
        raise BrokenPipeError


def _console(stream: TextIO) -> Console:
    """Nothing is wrapped in a file or a pipe."""
    width = None if stream.isatty() else 100_000
    return _Console(file=stream, width=width, markup=False, emoji=False, highlight=False)


out, err = _console(sys.stdout), _console(sys.stderr)


def safe(text: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def safe_lines(text: str) -> str:
    return "\n".join(safe(each.removesuffix("\r").expandtabs(4)) for each in text.split("\n"))


def line(*parts: str | tuple[str, str]) -> Text:
    """Each part is text, or text and its style."""
    styled = ((part, "") if isinstance(part, str) else part for part in parts)
    return Text.assemble(*((safe(text), style) for text, style in styled))


def note(text: str) -> None:
    err.print(line((text, "dim")), soft_wrap=True)


class Figure(str):
    """A number that is already written, and still goes to the right in a table."""


def decimals(*columns: Iterable[object], intervals: Iterable[Sequence[float] | None] = ()) -> int:
    """Enough to tell the floats of each column apart."""
    floats = ([value for value in column if isinstance(value, float)] for column in columns)
    return digits.decimals(*floats, margins=map(digits.margin_of, intervals), least=LEAST_DECIMALS)


def figure(value: object, places: int) -> object:
    return Figure(digits.written(value, places)) if isinstance(value, float) else value


def shown(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float() if value and not 1e-3 <= abs(value) < 1e9:
            return f"{value:.3e}"
        case float():
            return f"{value + 0:.4f}"
        case list():
            return ", ".join(map(shown, value))
    return str(value)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> RenderableType:
    """Numbers go to the right, and a column with nothing in it is left out."""
    if not (rows := list(rows)):
        return line("There are none.")
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    columns = []
    for heading, values in zip(headings, zip(*rows, strict=True), strict=True):
        places = decimals(values)
        if any(cells := [line(shown(figure(value, places))) for value in values]):
            numeric = any(type(value) in (int, float, Figure) for value in values)
            made.add_column(line(heading), justify="right" if numeric else "left", overflow="fold")
            columns.append(cells)
    for row in zip(*columns, strict=True):
        made.add_row(*row)
    return made


def records(items: Iterable[Mapping[str, object]], *fields: str) -> RenderableType:
    return table(list(map(_heading, fields)), ([item.get(f) for f in fields] for item in items))


def facts(item: Mapping[str, object], *left_out: str) -> RenderableType:
    """A field on each line."""
    made = Table.grid(padding=(0, 2))
    made.add_column(style="bold", no_wrap=True)
    made.add_column(overflow="fold")
    for field, value in item.items():
        # Here a number is a setting or an exact answer, and not one of a column of scores.
        text = f"{value:.12g}" if isinstance(value, float) else shown(value)
        if text and field not in left_out:
            made.add_row(line(_heading(field)), line(text))
    return made


def _heading(field: str) -> str:
    return field.replace("_", " ").capitalize()
