"""Finding the table in a CSV file: its delimiter, its title lines and its header."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from statistics import multimode
from typing import Literal, NamedTuple

from app.errors import InvalidError
from app.formats.csv_cells import is_date, is_name, is_number
from app.formats.text import refusal, shown
from app.limits import COST_CELLS, DECISIONS, Limit

Delimiter = Literal["\t", ";", "|", ",", " "]

LABEL_HEADING = re.compile(
    r"|#|t|id|no\.?|nr\.?|index|idx|row|turn|round|step|trial|iteration|period|label|name|notes?"
    r"|comments?|remarks?|description|unnamed: 0"
    r"|date|datum|fecha|date.?time|time|timestamp|hour|day|week|month|year",
    re.IGNORECASE,
)
_DECLARATION = re.compile(r'"?sep=([^\n"])"?[,;\t]*+\n', re.IGNORECASE)
_SAMPLE_ROWS = 100
_SAMPLE_CHARACTERS = 500_000
# Labels and empty cells are not costs, so these are looser than the limits on what is kept.
_CELLS = Limit(2 * COST_CELLS.most, "cells in a file")
_COLUMNS = Limit(DECISIONS.most + 100, "columns in a file")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass
class Table:
    delimiter: str
    width: int
    header: list[str] | None
    notes: list[str]
    cells: list[str] = field(default_factory=list)  # row after row
    lines: list[int] = field(default_factory=list)  # where each row is in the file

    def column(self, index: int) -> list[str]:
        return self.cells[index :: self.width]


def find_rows(
    text: str,
    delimiter: str | None,
    guess: Callable[[str], str],
    skip_lines: int = 0,
    strict: bool = False,
) -> tuple[str, Iterator[Row]]:
    """The delimiter and the rows. `guess` chooses one from the file's start, if none is stated."""
    if declared := _DECLARATION.match(text):
        delimiter, skip_lines = delimiter or declared[1], max(skip_lines, 1)
    text = text.split("\n", skip_lines)[-1] if skip_lines <= text.count("\n") else ""
    delimiter = delimiter or guess(text[:_SAMPLE_CHARACTERS])
    if delimiter != " ":
        _CELLS.check(text.count(delimiter))
    return delimiter, _rows(text, delimiter, skip_lines, strict)


def find_table(text: str, delimiter: str | None, header: bool | None, skip_lines: int) -> Table:
    """A table of numbers."""
    guessed = delimiter is None and not _DECLARATION.match(text)
    delimiter, rows = find_rows(text, delimiter, _delimiter, skip_lines)
    sample = list(islice(rows, _SAMPLE_ROWS))
    if not sample:
        raise InvalidError("the file has no rows of costs")
    width = max(multimode(len(row.cells) for row in sample))
    start = _title_rows(sample, width)
    titles, sample = sample[:start], sample[start:]
    if header is None:
        header = _is_header(sample)
    if guessed and delimiter == "," and titles and not header:
        _check_not_one_column(sample)

    notes = [f"Skipped line {line} as a title: {shown(' '.join(cells))}." for line, cells in titles]
    if header:
        table = Table(delimiter, len(sample[0].cells), sample[0].cells, notes)
    else:
        table = Table(delimiter, max(width, len(sample[0].cells)), None, notes)
    _fill(table, chain(sample[header:], rows))
    if not table.lines:
        raise refusal("no rows of costs follow the header", sample[0].line)
    return table


def _rows(text: str, delimiter: str, lines_before: int, strict: bool) -> Iterator[Row]:
    """The rows that are not blank, without their trailing empty cells."""
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    try:
        for raw in filter(any, reader):
            cells = list(map(str.strip, raw))
            while cells and not cells[-1]:
                cells.pop()
            line = lines_before + reader.line_num
            if len(cells) > _COLUMNS.most:
                _COLUMNS.check(len(cells), f"line {line}")
            if cells:
                yield Row(line, cells)
    except csv.Error as error:
        cause = f"{error}; is a quotation mark left open, or out of place?"
        raise refusal(cause, lines_before + reader.line_num) from None


def best_delimiter(sample: str, telling: Callable[[str], bool]) -> str | None:
    """The delimiter that leaves the most text in cells that are `telling`, if any leaves some."""
    scores = {delimiter: _telling_text(sample, delimiter, telling) for delimiter in "\t;|,"}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else None


def _telling_text(sample: str, delimiter: str, telling: Callable[[str], bool]) -> int:
    lines = islice(filter(str.strip, sample.split("\n")), _SAMPLE_ROWS)
    try:
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return 0
    cells = (cell.strip() for row in rows if len(row) > 1 for cell in row[:_SAMPLE_ROWS])
    return sum(len(cell) for cell in cells if telling(cell))


def _delimiter(sample: str) -> str:
    if delimiter := best_delimiter(sample, is_number):
        return delimiter
    return " " if _telling_text(sample, " ", is_number) > len(sample.split()) / 2 else ","


def _title_rows(rows: list[Row], width: int) -> int:
    """How many rows stand above the table. Only a header can vouch for one of several cells."""
    full = next(index for index, row in enumerate(rows) if len(row.cells) >= width)
    headed = all(is_name(cell) and not is_date(cell) for cell in rows[full].cells if cell)
    for index, (_, cells) in enumerate(rows[:full]):
        numeric = all(is_number(cell) for cell in cells if cell)
        lone_text = sum(map(bool, cells)) == 1 and is_name(cells[-1]) and not is_date(cells[-1])
        if not (lone_text or (headed and not numeric)):
            return index
    return full


def _is_header(rows: list[Row]) -> bool:
    (line, cells), below = rows[0], rows[1].cells if len(rows) > 1 else [""]
    first, rest = cells[0], cells[1:]
    numbers = [cell for cell in cells if is_number(cell)]
    names = [cell for cell in cells if is_name(cell) and not is_date(cell)]
    if is_date(first) and is_date(below[0]):
        return False
    if not numbers:
        return bool(names)
    if (first and LABEL_HEADING.fullmatch(first)) or (not first and counts_up(rest)):
        return True
    if first in names and is_date(below[0]):
        return True

    advice = "set header to true if it names the experts, or to false if it holds costs"
    for column, (cell, under) in enumerate(zip(cells, below, strict=False), 1):
        if is_number(under) and is_name(cell):
            cause = f"{shown(cell)} is not a number, but {shown(numbers[0])} in the same row is"
            raise refusal(f"{cause}: correct the row, or {advice}", line, column)
    if rest and counts_up(cells) and all("." in cell or "," in cell for cell in below):
        raise refusal(f"this row may number the columns: {advice}", line)
    return False


def counts_up(cells: list[str]) -> bool:
    """Whether the cells read 0, 1, 2… or 1, 2, 3…"""
    return any(all(cell == str(n) for n, cell in enumerate(cells, first)) for first in (0, 1))


def _check_not_one_column(rows: list[Row]) -> None:
    if all(re.fullmatch(r"-?\d+(,\d+)?", ",".join(row.cells)) for row in rows):
        cause = (
            f"{shown(','.join(rows[0].cells))} may be one cost or two: "
            "set delimiter to ';' for one, or to ',' for two"
        )
        raise refusal(cause, rows[0].line)


def _fill(table: Table, rows: Iterator[Row]) -> None:
    width = table.width
    most_rows = COST_CELLS.most // max(1, width - 1)
    for line, cells in rows:
        if len(cells) > width:
            cause = (
                f"this row has {len(cells)} cells, and the table has {width} columns: quote any "
                f"cell that holds {table.delimiter!r}, or set skip_lines to pass over a title"
            )
            raise refusal(cause, line, width + 1)
        if len(table.lines) == most_rows:
            raise refusal(f"this is past the limit of {COST_CELLS.most:,} {COST_CELLS.of}", line)
        table.cells += cells
        table.cells += [""] * (width - len(cells))
        table.lines.append(line)
