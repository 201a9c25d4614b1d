"""CSV for people to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain

Cell = str | float | None

# Where the list separator is a semicolon or a tab, a spreadsheet starts a cell after each of
# those too, and after a line break, whatever our quoting says.
_FORMULA = re.compile(r'^(?=[\t\r\n])|(?:^|(?<=[;\t\r\n]))(?=[ "]*+[=+\-@＝＋－＠])')


def csv_lines(header: Iterable[str], rows: Iterable[Iterable[Cell]]) -> Iterator[str]:
    """One line per row. Text that could run as a formula gets an apostrophe; numbers never do."""
    line = io.StringIO()
    writer = csv.writer(line)
    for row in chain([header], rows):
        writer.writerow(_FORMULA.sub("'", cell) if isinstance(cell, str) else cell for cell in row)
        yield line.getvalue()
        line.seek(0)
        line.truncate()
