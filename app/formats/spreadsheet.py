"""CSV for people to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

Cell = str | float | None

# Where the list separator is a semicolon or a tab, a spreadsheet starts a cell after each of
# those too, and after a line break, whatever our quoting says.
_FORMULA = re.compile(r'^(?=[\t\r\n])|(?:^|(?<=[;\t\r\n]))(?=[ "]*+[=+\-@＝＋－＠])')


def csv_lines(header: Iterable[str], rows: Iterable[Iterable[Cell]]) -> Iterator[str]:
    """A file, a line at a time. Without the byte-order mark, Excel would garble its accents."""
    yield "\ufeff" + csv_line(header)
    yield from map(csv_line, rows)


def csv_line(row: Iterable[Cell]) -> str:
    """Text that could run as a formula gets an apostrophe; numbers never do."""
    line = io.StringIO()
    cells = (_FORMULA.sub("'", cell) if isinstance(cell, str) else cell for cell in row)
    csv.writer(line).writerow(cells)
    return line.getvalue()
