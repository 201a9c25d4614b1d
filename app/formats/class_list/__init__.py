"""A class's students, from a plain list or from what a course system or a spreadsheet saves."""

import io
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from app.errors import InvalidError
from app.formats.class_list import cells
from app.formats.class_list.columns import Columns, by_contents, by_heading, cell, find_header
from app.formats.class_list.headings import ROLES, is_heading, plain
from app.formats.csv_table import Row, best_delimiter, find_rows
from app.formats.text import refusal, shown
from app.limits import CLASS_SIZE

# Room for the rows that hold no student.
_MOST_ROWS = 2 * CLASS_SIZE.most
_MOST_NOTES = 10
_ROUNDED = re.compile(r"\d[.,]?\d*+E\+\d++", re.IGNORECASE)
# Brightspace writes #1001, some programs ="001001" to keep its zeros, and pandas 1001.0.
_WRAPPED = re.compile(r"""^[#']|^="|"$|[.,]0$""")
# Canvas's test student has a hash for a login, in any language.
_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")


@dataclass(frozen=True)
class Student:
    name: str
    student_id: str | None = None
    email: str | None = None
    line: int | None = field(default=None, compare=False)


def read_class_list(
    text: str, columns: Sequence[str] | None = None, delimiter: str | None = None
) -> tuple[list[Student], list[str]]:
    """The students, and notes on how they were read. `columns` heads the parts of a name."""
    text = io.StringIO(text.removeprefix("\ufeff"), newline=None).read()
    # Strictly, since a quotation mark left open would swallow the students below it.
    delimiter, found = find_rows(text, delimiter, _delimiter, strict=True)
    rows = list(islice(found, _MOST_ROWS + 1))
    if len(rows) > _MOST_ROWS:
        raise InvalidError(f"the list is past {CLASS_SIZE}", "names")
    if not rows:
        return [], []
    reader = _Reader(text.split("\n", rows[-1].line), delimiter, columns)
    return reader.read(rows), at_most_a_few(reader.notes)


def at_most_a_few(notes: list[str]) -> list[str]:
    more = len(notes) - _MOST_NOTES
    return [*notes[:_MOST_NOTES], f"There are {more:,} more such notes."] if more > 0 else notes


def _delimiter(sample: str) -> str:
    def telling(value: str) -> bool:
        figure = cells.is_data(value) and "@" not in value
        return bool(figure or cells.is_email(value) or is_heading(value))

    # A name may hold a comma, so with nothing else to go by, any other delimiter is likelier.
    others = (other for other in "\t;|" if 2 * sample.count(other) > sample.strip().count("\n"))
    return best_delimiter(sample, telling) or next(others, ",")


class _Reader:
    def __init__(self, lines: list[str], delimiter: str, chosen: Sequence[str] | None) -> None:
        self._lines, self._delimiter, self._chosen = lines, delimiter, chosen
        self.notes: list[str] = []

    def read(self, rows: list[Row]) -> list[Student]:
        header = find_header(rows, self._chosen)
        if header:
            rows = self._without_staff(header, self._below(header, rows))
        if header is None or len(header.cells) == 1:
            rows = list(map(self._rejoined, rows))
        rows = self._without(rows, "a total", _is_total)
        rows = self._without_remarks(rows, lambda row: _words(row) if _is_lone(row) else "")
        if header is None:
            rows = self._without_titles(rows)
        if not rows:
            return []
        self._check_footer(rows)
        if header:
            self._check_widths(rows, header)
        columns = by_heading(header, rows, self._chosen) if header else by_contents(rows)
        rows = self._without_remarks(rows, lambda row: cell(row, columns.name[0]))
        self.notes.insert(0, _description(columns, header))
        return [student for row in rows if (student := self._student(row, columns))]

    def _skip(self, row: Row, what: str) -> None:
        self.notes.append(f"Skipped line {row.line} as {what}: {shown(_words(row))}.")

    def _is_blank(self, line: int) -> bool:
        return 0 < line <= len(self._lines) and not self._lines[line - 1].strip(' \t,;|"')

    def _below(self, header: Row, rows: list[Row]) -> list[Row]:
        """What is above is a title, unless sorting the sheet has left its header among the rest."""
        at, width = rows.index(header), len(_filled(header))
        full = [row for row in rows[:at] if len(_filled(row)) == width]
        alike = [row for row in full if not cells.is_title(_words(row))]
        if len(alike) > (width == 1) and not self._is_blank(header.line - 1):
            cause = (
                f"this is a header, but line {alike[0].line} above it may hold a student: "
                "move the header to the top, or leave a blank row above it"
            )
            raise refusal(cause, header.line)
        for row in rows[:at]:
            self._skip(row, "a title")
        return self._without(rows[at + 1 :], "a header", lambda row: row.cells == header.cells)

    def _rejoined(self, row: Row) -> Row:
        """A person types `Turing, Alan` with a space, and a spreadsheet's columns have none."""
        typed = self._delimiter == "," and not re.search(r',[^\s,]|"', self._lines[row.line - 1])
        if typed and len(row.cells) <= 3 and all(map(cells.is_wording, row.cells)):
            return Row(row.line, [", ".join(row.cells)])
        return row

    def _without(self, rows: list[Row], what: str, test: Callable[[Row], object]) -> list[Row]:
        kept = []
        for row in rows:
            if test(row):
                self._skip(row, what)
            else:
                kept.append(row)
        return kept

    def _without_staff(self, header: Row, rows: list[Row]) -> list[Row]:
        role = next((at for at, each in enumerate(header.cells) if plain(each) in ROLES), None)
        return self._without(rows, "staff", lambda row: cells.is_staff(cell(row, role)))

    def _without_remarks(self, rows: list[Row], text: Callable[[Row], str]) -> list[Row]:
        """Subheadings and footers. If most rows read like one, they are teams such as `Group 1`."""

        def is_remark(row: Row) -> bool:
            known = any(map(cells.is_email, row.cells)) or any(
                map(cells.is_student_number, row.cells)
            )
            return not known and bool(cells.is_title(text(row)))

        teams = 2 * sum(map(is_remark, rows)) > len(rows)
        return rows if teams else self._without(rows, "a remark", is_remark)

    def _without_titles(self, rows: list[Row]) -> list[Row]:
        """With no header to vouch for it, a title is told by how it differs from the rest."""
        table = _is_table(rows[1:])
        numbered = 2 * sum(any(map(str.isdigit, _words(row))) for row in rows[1:]) > len(rows) - 1
        while len(rows) > 1 and _is_lone(rows[0]):
            line, text, apart = rows[0].line, _words(rows[0]), self._is_blank(rows[0].line + 1)
            if (table and apart) or (cells.holds_course_number(text) and (table or not numbered)):
                self._skip(rows.pop(0), "a title")
                continue
            if table:
                raise refusal(f"{shown(text)} may be a title or a name: add a header row", line)
            if apart and not self._is_blank(rows[1].line + 1):
                self.notes.append(f"Read line {line} as a name, not a title: {shown(text)}.")
            break
        return rows

    def _check_footer(self, rows: list[Row]) -> None:
        last, text = rows[-1], _words(rows[-1])
        apart = self._is_blank(last.line - 1) and _is_table(rows[:-1])
        if apart and _is_lone(last) and cells.is_text(text):
            cause = f"{shown(text)} may be a remark or a name: delete it, or the blank row above it"
            raise refusal(cause, last.line)

    def _check_widths(self, rows: list[Row], header: Row) -> None:
        width = max(len(header.cells), self._lines[header.line - 1].count(self._delimiter) + 1)
        for row in rows:
            if len(row.cells) > width:
                cause = (
                    f"this row has {len(row.cells)} cells, and the header has {width}: give each "
                    f"column a heading, and quote any cell that holds {self._delimiter!r}"
                )
                raise refusal(cause, row.line)

    def _student(self, row: Row, columns: Columns) -> Student | None:
        parts = (cell(row, column) for column in columns.name)
        name = " ".join(part for part in parts if not cells.is_missing(part))
        if columns.surname_first:
            name = cells.turned_round(name)
        if not name or _is_the_systems_own(name, row, columns):
            self._skip(row, "a row without a student")
            return None
        # Whoever chooses the columns may want numbers, as pseudonyms or to tell two apart.
        unlike_a_name = not self._chosen and (cells.is_data(name) or cells.is_several_cells(name))
        if unlike_a_name or cells.holds_email(name):
            cause = (
                f"{shown(name)} is not a name, or not only one: give names, numbers and e-mails "
                "columns of their own, check the delimiter, or set columns to the names' heading"
            )
            raise refusal(cause, row.line)
        email = cell(row, columns.email).removeprefix("#")
        if not (cells.is_email(email) or cells.is_missing(cell(row, columns.email))):
            self.notes.append(f"Left out {shown(email)} on line {row.line}: it is no e-mail.")
        address = email if cells.is_email(email) else None
        name = unicodedata.normalize("NFC", name)
        return Student(name, _number(row, columns.number), address, row.line)


def _filled(row: Row) -> list[str]:
    return list(filter(None, row.cells))


def _words(row: Row) -> str:
    return " ".join(_filled(row))


def _is_lone(row: Row) -> bool:
    return len(_filled(row)) == 1


def _is_table(rows: list[Row]) -> bool:
    return 2 * sum(map(_is_lone, rows)) < len(rows)


def _is_total(row: Row) -> bool:
    """`Sum` and `Mean` are also names, but then more of a person stands beside them."""
    first, *rest = _filled(row)
    personal = any(cells.is_email(value) or cells.is_wording(value) for value in rest)
    return bool(cells.is_summary(first)) and not personal


def _is_the_systems_own(name: str, row: Row, columns: Columns) -> bool:
    """Blackboard's preview user, Canvas's test student, and Canvas's rows without any ID."""
    if columns.canvas_id is None:
        return name.endswith("_PreviewUser")
    ids = (cell(row, column) for column in (columns.canvas_id, columns.number, columns.email))
    return not any(ids) or name == "Test Student" or any(map(_TEST_LOGIN.fullmatch, row.cells))


def _number(row: Row, column: int | None) -> str | None:
    number = cell(row, column)
    if _ROUNDED.fullmatch(number):
        cause = f"a spreadsheet has rounded the student number {shown(number)}"
        raise refusal(f"{cause}: format its column as text, and save again", row.line)
    return None if cells.is_missing(number) else _WRAPPED.sub("", number) or None


def _description(columns: Columns, header: Row | None) -> str:
    def source(what: str, *places: int | None) -> str:
        labels = [
            shown(header.cells[place]) if header else f"column {place + 1}"
            for place in places
            if place is not None
        ]
        return f"{what} from {' and '.join(labels)}" if labels else f"no {what}"

    names = source("names", *columns.name) + " (with 'Last, First' turned)" * columns.surname_first
    numbers, emails = source("student numbers", columns.number), source("e-mails", columns.email)
    return f"Read {names}, {numbers} and {emails}."
