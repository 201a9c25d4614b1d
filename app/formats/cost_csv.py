"""Cost tables in CSV, as spreadsheets save them: a row per turn and a column per expert."""

import re
from collections.abc import Collection
from itertools import chain, pairwise, starmap
from operator import lt
from typing import Any

import numpy as np

from app.errors import InvalidError
from app.formats.csv_cells import (
    DecimalMark,
    evident_mark,
    fault,
    is_date,
    is_name,
    is_number,
    number,
    plain_numbers,
)
from app.formats.csv_table import LABEL_HEADING, Delimiter, Table, counts_up, find_table
from app.formats.decoding import Encoding, decode
from app.formats.names import action_names
from app.formats.text import WHOLE, refusal, shown
from app.limits import BODY_BYTES, COST_CELLS, DECISIONS, MAGNITUDE

_SUMMARY = re.compile(r"(grand )?totals?:?|sum|mean|average", re.IGNORECASE)
# Fewer costs than this may well be 1, 2, 3 by chance.
_SUSPICIOUS_COUNT = 4
_LABELS_ADVICE = "set labels to the numbers of the columns that are not costs, or to 0 for none"


def read_cost_csv(
    data: bytes,
    *,
    delimiter: Delimiter | None = None,
    decimal: DecimalMark | None = None,
    header: bool | None = None,
    labels: Collection[int] | None = None,
    skip_lines: int = 0,
    encoding: Encoding | None = None,
) -> dict[str, Any]:
    """`{"game", "opponent", "notes"}`. An option that is None is worked out from the file.

    `labels` numbers, from 1, the columns that hold no costs; empty, or just 0, says that all do.
    """
    if not 0 <= skip_lines <= BODY_BYTES.most:
        raise InvalidError(f"must be from 0 to {BODY_BYTES.most:,}", "skip_lines")
    text, notes = decode(data, encoding)
    table = find_table(text, delimiter, header, skip_lines)
    kept = _cost_columns(table, labels)
    DECISIONS.check(len(kept))
    COST_CELLS.check(len(kept) * len(table.lines))

    mark = decimal or _decimal_mark(table, kept)
    costs = np.array([_costs(table, column, mark) for column in kept]).T.tolist()
    if mark == ",":
        table.notes.append("Read commas as decimal marks.")
    if table.header:
        names, renamings = action_names([table.header[column] for column in kept], "expert")
        table.notes += renamings
    else:
        names = [f"e{position}" for position in range(1, len(kept) + 1)]
        table.notes.append(f"There is no header, so the experts are named e1 to {names[-1]}.")
    return {
        "game": {"kind": "expert_costs", "actions": names},
        "opponent": {"kind": "cost_table", "costs": costs},
        "notes": notes + table.notes,
    }


def _cost_columns(table: Table, labels: Collection[int] | None) -> list[int]:
    if labels is not None and not all(0 <= label <= table.width for label in labels):
        raise InvalidError(f"the table's columns are numbered 1 to {table.width}", "labels")
    chosen = set(labels or ())
    kept: list[int] = []
    for column in range(table.width):
        cells = table.column(column)
        heading = table.header[column] if table.header else None
        if not heading and not any(cells) and (table.header or not kept):
            continue
        if labels is None and _SUMMARY.fullmatch(cells[-1]):
            cause = f"{shown(cells[-1])} looks like a summary, not a turn: delete the row"
            raise refusal(cause, table.lines[-1], column + 1)
        if column + 1 in chosen or (labels is None and _holds_labels(table, column, not kept)):
            name = f" ({shown(heading)})" if heading else ""
            table.notes.append(f"Left out column {column + 1}{name}, which labels the rows.")
        else:
            kept.append(column)
    if not kept:
        raise refusal(
            f"no column holds costs: check the delimiter, or {_LABELS_ADVICE}", table.lines[0]
        )
    return kept


def _holds_labels(table: Table, column: int, leading: bool) -> bool:
    """A column that mixes numbers with anything else stays, so that its bad cell is reported."""
    cells = table.column(column)
    heading = table.header[column] if table.header else None
    announced = heading is not None and bool(LABEL_HEADING.fullmatch(heading))
    if not any(map(is_number, cells)):
        if announced or all(map(is_date, cells)):
            return True
        return leading and any(cells) and all(is_name(cell) for cell in cells if cell)
    if not leading:
        return announced and len(cells) >= _SUSPICIOUS_COUNT and counts_up(cells)

    if announced:
        whole = all(map(WHOLE.fullmatch, cells))
        if counts_up(cells) or (heading and whole and all(starmap(lt, pairwise(map(int, cells))))):
            return True
    elif table.width == 1 or len(cells) == 1 or not counts_up(cells):
        return False
    elif len(cells) < _SUSPICIOUS_COUNT:
        table.notes.append(f"Read column {column + 1} as costs, though it may number the rows.")
        return False
    cause = f"this column may hold costs or label the rows: {_LABELS_ADVICE}"
    raise refusal(cause, table.lines[0], column + 1)


def _decimal_mark(table: Table, kept: list[int]) -> DecimalMark:
    if mark := evident_mark(chain.from_iterable(map(table.column, kept))):
        return mark
    # Only whole numbers and the likes of 1,234 are left. The delimiter says which mark is usual.
    usual: DecimalMark = "," if table.delimiter == ";" else "."
    unusual = "." if usual == "," else ","
    for column in kept:
        for line, cell in zip(table.lines, table.column(column), strict=True):
            if unusual in cell and is_number(cell):
                cause = (
                    f"{shown(cell)} may be {number(cell, '.')} or {number(cell, ',')}: "
                    "set decimal to '.' for the first, or to ',' for the second"
                )
                raise refusal(cause, line, column + 1)
    has_marks = any(usual in "".join(table.column(column)) for column in kept)
    return usual if has_marks else "."


def _costs(table: Table, column: int, mark: DecimalMark) -> list[float]:
    cells = table.column(column)
    if values := plain_numbers(cells, mark):
        return values
    values = []
    for line, cell in zip(table.lines, cells, strict=True):
        value = number(cell, mark)
        if value is None or abs(value) > MAGNITUDE.most:
            cause = fault(cell, mark)
            if table.header:
                cause += f" under {shown(table.header[column])}"
            if not any(map(is_number, cells)):
                cause += f"; if the column is not meant to hold costs, {_LABELS_ADVICE}"
            elif not values and not any(map(is_number, table.cells[: table.width])):
                cause += "; if this is the header, set skip_lines to pass over what is above it"
            raise refusal(cause, line, column + 1)
        values.append(value)
    return values
