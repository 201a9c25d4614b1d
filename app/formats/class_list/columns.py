"""Which of a class list's columns hold the names, the student numbers and the addresses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.errors import InvalidError
from app.formats.class_list import cells, headings
from app.formats.class_list.headings import is_heading, plain
from app.formats.csv_table import Row
from app.formats.text import refusal, shown

_HEADER_WITHIN = 30
_SAMPLE_ROWS = 100
_MOST_LISTED = 20
_CANVAS = ["student", "id", "section"]


@dataclass
class Columns:
    name: list[int]
    number: int | None = None
    email: int | None = None
    canvas_id: int | None = None
    """Only in a file from Canvas, which has its own ID for everyone who is a person."""
    surname_first: bool = False


def cell(row: Row, column: int | None) -> str:
    return row.cells[column] if column is not None and column < len(row.cells) else ""


def find_header(rows: list[Row], chosen: Sequence[str] | None) -> Row | None:
    top = rows[:_HEADER_WITHIN]

    def known(row: Row) -> int:
        found = list(filter(is_heading, row.cells))
        if len(found) != 1 or len(row.cells) == 1:
            return len(found)
        # A student's row may hold a role such as "Student", and then so do others.
        is_role = any(found[0] in other.cells for other in top if other.cells != row.cells)
        personal = any(cells.is_email(each) or cells.is_student_number(each) for each in row.cells)
        return not (is_role or personal)

    likeliest = max(top, key=known)
    if not chosen:
        return likeliest if known(likeliest) else None
    for row in top:
        if set(map(plain, chosen)) <= set(map(plain, row.cells)):
            return row
    cause = f"no row has the headings {_listing(chosen)}; there are {_listing(likeliest.cells)}"
    raise InvalidError(cause, "columns")


def by_heading(header: Row, rows: list[Row], chosen: Sequence[str] | None) -> Columns:
    found = list(map(plain, header.cells))

    def find(wanted: list[str], test: Callable[[str], object] = cells.is_text) -> int | None:
        places = (found.index(heading) for heading in wanted if heading in found)
        return next((column for column in places if _mostly(test, rows, column)), None)

    if chosen:
        name = [found.index(plain(heading)) for heading in chosen]
    else:
        parts = (headings.NAMES, headings.FIRST_NAMES, headings.NAME_PARTICLES, headings.LAST_NAMES)
        name = _name_columns(rows, *map(find, parts))
        if not name or any(found.count(found[column]) > 1 for column in name):
            raise _unknown(header, "set columns to their headings, or head one column 'name'")
    canvas = "id" in found and (
        "sisuserid" in found or "sisloginid" in found or found[:3] == _CANVAS
    )
    return Columns(
        name,
        number=find([each for each in headings.NUMBERS if not (canvas and each == "id")], bool),
        email=find(headings.EMAILS + headings.LOGINS, cells.is_email),
        canvas_id=found.index("id") if canvas else None,
        surname_first=[found[column] for column in name] == ["student"],
    )


def _name_columns(
    rows: list[Row], whole: int | None, first: int | None, particle: int | None, last: int | None
) -> list[int]:
    halves = [column for column in (first, last) if column is not None]
    if whole is not None:
        if len(halves) != 1 or all(_holds(row, whole, *halves) for row in rows[:_SAMPLE_ROWS]):
            return [whole]
        # In "Name;Vorname" and "Nombre,Apellidos", the word for a name means its other half.
        first, last = (whole, last) if first is None else (first, whole)
    elif len(halves) < 2:
        # Half a name will do only if the other half cannot be under a heading that we do not know.
        return halves if halves == _columns_of(cells.is_text, rows) else []
    return [column for column in (first, particle, last) if column is not None]


def _holds(row: Row, whole: int, half: int) -> bool:
    return set(cell(row, half).split()) <= set(cell(row, whole).replace(",", " ").split())


def by_contents(rows: list[Row]) -> Columns:
    """Without a header, the names are known only if no other column could hold them."""
    if all(len(row.cells) == 1 for row in rows):
        return Columns([0])

    def only(test: Callable[[str], object]) -> int | None:
        found = _columns_of(test, rows)
        return found[0] if len(found) == 1 else None

    name = only(cells.is_wording)
    # A header in a language that we do not know has words above the figures too.
    if name is None or sum(map(cells.is_wording, rows[0].cells)) > 1:
        advice = "set columns to their headings, or add a header such as name,id,email"
        raise _unknown(next(row for row in rows if len(row.cells) > 1), advice)
    return Columns([name], only(cells.is_student_number), only(cells.is_email))


def _columns_of(test: Callable[[str], object], rows: list[Row]) -> list[int]:
    width = max(len(row.cells) for row in rows[:_SAMPLE_ROWS])
    return [column for column in range(width) if _mostly(test, rows, column)]


def _mostly(test: Callable[[str], object], rows: list[Row], column: int) -> bool:
    values = [cell(row, column) for row in rows[:_SAMPLE_ROWS]]
    results = [bool(test(value)) for value in values if not cells.is_missing(value)]
    return any(results) and 2 * sum(results) >= len(results)


def _listing(values: Sequence[str]) -> str:
    return ", ".join(map(shown, values[:_MOST_LISTED])) + ", …" * (len(values) > _MOST_LISTED)


def _unknown(row: Row, advice: str) -> InvalidError:
    cause = f"cannot tell which of the columns {_listing(row.cells)} hold the names"
    return refusal(f"{cause}: {advice}", row.line)
