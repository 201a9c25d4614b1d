"""What a spreadsheet's cell can hold: a number as some locale writes it, a date, or a name."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from app.formats.text import DECIMAL, shown, too_large
from app.limits import MAGNITUDE

DecimalMark = Literal[".", ","]

_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9][0-9]{{0,2}}(?:[{other} '’][0-9]{{3}})++(?:[{mark}][0-9]*+)?")
    for mark, other in (".,", ",.")
}
_TYPOGRAPHY = str.maketrans("\u2212\u00a0\u202f", "-  ")
_NOT_PLAIN = re.compile(r"[^0-9eE+\-.]")
_DATE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{2,4}|\d{4}-\d\d|\d\d?:\d\d)(?:[ T:].*)?"
)
_MISSING = re.compile(r"|[-–—?.]+|n/?a|[+-]?(?:nan|inf|infinity)|null|none|#.+[!?]|#n/a", re.I)
_AMOUNT = re.compile(r"[-+(<>~$€£¥ ]*+\d[\d.,' ]*+[^\d]{0,4}")


def number(cell: str, mark: DecimalMark) -> float | None:
    if not cell.isascii():
        cell = cell.translate(_TYPOGRAPHY)
    digits = cell.removesuffix("%").rstrip()
    if _GROUPED[mark].fullmatch(digits):
        digits = re.sub(rf"[^-0-9{mark}]", "", digits)
    elif mark == "," and "." in digits:
        return None
    digits = digits.replace(mark, ".")
    if not DECIMAL.fullmatch(digits):
        return None
    return float(digits) / 100 if cell.endswith("%") else float(digits)


def is_number(cell: str) -> bool:
    return number(cell, ".") is not None or number(cell, ",") is not None


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def is_name(cell: str) -> bool:
    """Text that is no attempt at a cost, unlike `n/a`, `$5` or `3 ms`."""
    return not (is_number(cell) or _MISSING.fullmatch(cell) or _AMOUNT.fullmatch(cell))


def evident_mark(cells: Iterable[str]) -> DecimalMark | None:
    """The decimal mark of the first cell that can be read in only one way."""
    for cell in cells:
        if "." in cell or "," in cell:
            with_point, with_comma = number(cell, "."), number(cell, ",")
            if (with_point is None) != (with_comma is None):
                return "," if with_point is None else "."
    return None


def plain_numbers(cells: Sequence[str], mark: DecimalMark) -> list[float] | None:
    """A whole column at once, if all of it is valid and plainly written."""
    joined = "".join(cells)
    if _NOT_PLAIN.search(joined.replace(mark, ".")) or (mark == "," and "." in joined):
        return None
    try:
        values = [float(cell.replace(mark, ".")) for cell in cells]
    except ValueError:
        return None
    return values if max(map(abs, values)) <= MAGNITUDE.most else None


def fault(cell: str, mark: DecimalMark) -> str:
    """Why this cell is no cost."""
    if not cell:
        return "the cost is missing"
    if number(cell, mark) is not None:
        return too_large(cell)
    if is_number(cell):
        return f"{shown(cell)} does not use the table's decimal mark, {mark!r}"
    return f"{shown(cell)} is not a number"
