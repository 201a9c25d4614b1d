"""Which of a class list's columns hold the names, the student numbers and the addresses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.errors import InvalidError
from app.formats import class_cells as cells
from app.formats.csv_table import Row
from app.formats.text import refusal, shown

_SAMPLE_ROWS = 100
_MOST_LISTED = 20
HEADER_ADVICE = "add a header row, such as name,id,email or first name,last name"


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


def listing(row: Row) -> str:
    return ", ".join(map(shown, row.cells[:_MOST_LISTED])) + ", …" * (len(row.cells) > _MOST_LISTED)


def _mostly(test: Callable[[str], bool], rows: list[Row], column: int) -> bool:
    values = [cell(row, column) for row in rows[:_SAMPLE_ROWS]]
    results = [test(value) for value in values if not cells.is_missing(value)]
    return any(results) and 2 * sum(results) >= len(results)


def by_heading(header: Row, rows: list[Row], chosen: Sequence[str] | None) -> Columns:
    headings = list(map(cells.heading, header.cells))
    places = {heading: column for column, heading in reversed(list(enumerate(headings)))}

    def find(wanted: list[str], test: Callable[[str], bool]) -> int | None:
        found = (places[heading] for heading in wanted if heading in places)
        return next((column for column in found if _mostly(test, rows, column)), None)

    if chosen:
        name = [_place(header, column) for column in chosen]
    else:
        parts = (cells.NAMES, cells.FIRST_NAMES, cells.NAME_PARTICLES, cells.LAST_NAMES)
        name = _name_columns(header, rows, *(find(part, cells.is_text) for part in parts))
        if not name or any(headings.count(headings[column]) > 1 for column in name):
            raise unknown_columns(header)
    canvas = "id" in places and (
        bool(places.keys() & {"sisuserid", "sisloginid"})
        or headings[:3] == ["student", "id", "section"]
    )
    numbers = [heading for heading in cells.NUMBERS if not (canvas and heading == "id")]
    return Columns(
        name,
        number=find(numbers, bool),
        email=find(cells.EMAILS + cells.LOGINS, cells.is_email),
        canvas_id=places["id"] if canvas else None,
        surname_first=len(name) == 1 and (canvas or headings[name[0]] == "student"),
    )


def unknown_columns(header: Row) -> InvalidError:
    cause = (
        f"cannot tell which of the columns {listing(header)} hold the names: "
        "set columns to their headings, or head one column 'name'"
    )
    return refusal(cause, header.line)


def same_heading(given: str, found: str) -> bool:
    return (cells.heading(given) or given) == (cells.heading(found) or found)


def _place(header: Row, given: str) -> int:
    return next(at for at, found in enumerate(header.cells) if same_heading(given, found))


def _name_columns(
    header: Row,
    rows: list[Row],
    whole: int | None,
    first: int | None,
    particle: int | None,
    last: int | None,
) -> list[int]:
    half = last if first is None else first
    if whole is not None:
        if half is None or (first is not None and last is not None):
            return [whole]
        if all(_holds(cell(row, whole), cell(row, half)) for row in rows[:_SAMPLE_ROWS]):
            return [whole]
        # In "Name;Vorname" and "Nombre,Apellidos", the word for a name means its other half.
        first, last = (whole, last) if first is None else (first, whole)
    if first is not None and last is not None:
        return [column for column in (first, particle, last) if column is not None]
    # Half a name will do only if the other half cannot be under a heading that we do not know.
    text = [column for column in range(len(header.cells)) if _mostly(cells.is_text, rows, column)]
    return text if text == [half] else []


def _holds(whole: str, half: str) -> bool:
    return set(half.split()) <= set(whole.replace(",", " ").split())


def by_contents(rows: list[Row]) -> Columns:
    """Without a header, the names are known only if no other column could hold them."""
    widest = max(rows[:_SAMPLE_ROWS], key=lambda row: len(row.cells))

    def only(test: Callable[[str], bool]) -> int | None:
        found = [column for column in range(len(widest.cells)) if _mostly(test, rows, column)]
        return found[0] if len(found) == 1 else None

    name = only(lambda value: cells.is_text(value) and not cells.is_mark(value))
    if name is None:
        cause = f"cannot tell which of the columns {listing(widest)} hold the names"
        raise refusal(f"{cause}: {HEADER_ADVICE}", widest.line)
    return Columns([name], only(cells.is_student_number), only(cells.is_email))
