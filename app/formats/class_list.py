"""A class's names, as pasted text or as CSV."""

import csv
import io

from app.catalogue.names import fold
from app.errors import InvalidError
from app.formats.text import refusal, shown


def read_names(text: str, columns: list[str] | None, delimiter: str) -> list[tuple[int, str]]:
    """Each name with its line. Without a header, all of a row is one name."""
    lines = io.StringIO(text.removeprefix("\ufeff"), newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = [(reader.line_num, row) for row in reader if any(map(str.strip, row))]
    except csv.Error as error:
        raise refusal(f"{error}; is a quotation mark out of place?", reader.line_num) from None
    header = [fold(cell) for cell in rows[0][1]] if rows else []
    if not columns and "name" not in header:
        return [(line, ", ".join(filter(None, map(str.strip, row)))) for line, row in rows]
    places = []
    for column in columns or ["name"]:
        if fold(column) not in header:
            raise InvalidError(f"the first row has no column {shown(column)}", "columns")
        places.append(header.index(fold(column)))
    return [
        (line, " ".join(row[place] for place in places if place < len(row)))
        for line, row in rows[1:]
    ]
