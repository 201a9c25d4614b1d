"""A class's students, from a plain list or from what a course system or a spreadsheet saves."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from app.errors import InvalidError
from app.formats import class_cells as cells
from app.formats.class_columns import (
    HEADER_ADVICE,
    Columns,
    by_contents,
    by_heading,
    cell,
    listing,
    same_heading,
    unknown_columns,
)
from app.formats.csv_table import Row, best_delimiter, find_rows
from app.formats.text import refusal, shown
from app.limits import CLASS_SIZE, NAME_LENGTH

_HEADER_WITHIN = 30
# Room for the rows that hold no student.
_MOST_ROWS = 2 * CLASS_SIZE.most
_MOST_NOTES = 10
_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_COURSE_NUMBER = re.compile(r"(?<![(\d])\d{3}")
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
    reader = _Reader(text.split("\n", rows[-1].line if rows else 0), delimiter)
    students = reader.read(rows, columns)
    return students, reader.notes + at_most_a_few(reader.remarks)


def at_most_a_few(notes: list[str]) -> list[str]:
    more = len(notes) - _MOST_NOTES
    return [*notes[:_MOST_NOTES], f"There are {more:,} more such notes."] if more > 0 else notes


def _delimiter(sample: str) -> str:
    def telling(value: str) -> bool:
        figure = cells.is_data(value) and "@" not in value
        return figure or cells.is_email(value) or cells.is_heading(value)

    # A name may hold a comma, so with nothing else to go by, any other delimiter is likelier.
    others = (other for other in "\t;|" if 2 * sample.count(other) > sample.strip().count("\n"))
    return best_delimiter(sample, telling) or next(others, ",")


def _find_header(rows: list[Row], chosen: Sequence[str] | None) -> int | None:
    top = rows[:_HEADER_WITHIN]
    if chosen:
        for index, row in enumerate(top):
            if all(any(same_heading(given, found) for found in row.cells) for given in chosen):
                return index
        likeliest = listing(top[_find_header(rows, None) or 0])
        cause = f"no row has the headings {listing(Row(0, list(chosen)))}; there are {likeliest}"
        raise InvalidError(cause, "columns")

    def known(index: int) -> int:
        values = top[index].cells
        count = sum(map(cells.is_heading, values))
        # A student's row may hold a role such as "Student", and then so do those near it.
        if count == 1 and len(values) > 1:
            column = next(at for at, value in enumerate(values) if cells.is_heading(value))
            near = rows[max(index - 1, 0) : index] + rows[index + 1 : index + 2]
            if any(cell(row, column) == values[column] for row in near):
                return 0
            if any(cells.is_email(value) or cells.is_student_number(value) for value in values):
                return 0
        return count

    best = max(range(len(top)), key=known)
    return best if known(best) else None


def _filled(row: Row) -> list[str]:
    return list(filter(None, row.cells))


def _words(row: Row) -> str:
    return " ".join(_filled(row))


class _Reader:
    def __init__(self, lines: list[str], delimiter: str) -> None:
        self._lines, self._delimiter = lines, delimiter
        self.notes: list[str] = []
        self.remarks: list[str] = []

    def read(self, rows: list[Row], chosen: Sequence[str] | None) -> list[Student]:
        if not rows:
            return []
        header, at = None, _find_header(rows, chosen)
        if at is not None:
            header = rows[at]
            self._skip_above(rows[:at], header)
            rows = rows[at + 1 :]
        rows = [row for row in rows if not self._skips_summary(row, header)]
        if header is None:
            rows = self._below_titles(rows)
        if not rows:
            return []
        if (header is None or len(header.cells) == 1) and all(map(self._is_one_name, rows)):
            rows = [Row(row.line, [", ".join(_filled(row))]) for row in rows]

        if header:
            self._check_widths(rows, header)
            columns = by_heading(header, rows, chosen)
        elif all(len(row.cells) == 1 for row in rows):
            columns = Columns([0])
        else:
            self._check_first_is_no_header(rows)
            columns = by_contents(rows)
        self._describe(columns, header, max(len(row.cells) for row in rows))
        students = [student for row in rows if (student := self._student(row, columns))]
        students = self._without_remarks(students)
        for student in students:
            _check_name(student, as_chosen=bool(chosen))
        return students

    def _skip(self, line: int | None, what: str, text: str) -> None:
        self.remarks.append(f"Skipped line {line} as {what}: {shown(text)}.")

    def _is_blank(self, line: int) -> bool:
        return 0 < line <= len(self._lines) and not self._lines[line - 1].strip(' \t,;|"')

    def _skip_above(self, titles: list[Row], header: Row) -> None:
        """Sorting a sheet can leave its header among the students."""
        width = len(_filled(header))
        alike = [
            row for row in titles if len(_filled(row)) == width and not cells.is_title(_words(row))
        ]
        if len(alike) > (width == 1) and not self._is_blank(header.line - 1):
            cause = (
                f"this is a header, but line {alike[0].line} above it may hold a student: "
                "move the header to the top, or leave a blank row above it"
            )
            raise refusal(cause, header.line)
        for row in titles:
            self._skip(row.line, "a title", _words(row))

    def _skips_summary(self, row: Row, header: Row | None) -> bool:
        first, *rest = _filled(row)
        if header and row.cells == header.cells:
            self._skip(row.line, "a repeated header", _words(row))
        # "Sum" and "Mean" are also names, but then other text stands beside them.
        elif cells.is_summary(first) and not any(map(_is_personal, rest)):
            self._skip(row.line, "a summary", _words(row))
        else:
            return False
        return True

    def _below_titles(self, rows: list[Row]) -> list[Row]:
        """With no header to vouch for it, a title is told by how it differs from the rest."""
        sample = rows[:_HEADER_WITHIN]
        table = 2 * sum(not self._is_one_name(row) for row in sample) >= len(sample)
        numbered = 2 * sum(any(map(str.isdigit, _words(row))) for row in sample) > len(sample)
        titled = 2 * sum(cells.is_title(_words(row)) for row in sample) > len(sample) + 1
        for index, row in enumerate(rows[:-1]):
            text, apart = _words(row), self._is_blank(row.line + 1)
            if any(cells.is_email(value) or cells.is_student_number(value) for value in row.cells):
                return rows[index:]
            lone = table and self._is_one_name(row)
            worded = cells.is_title(text) and not titled
            coded = _COURSE_NUMBER.search(text) and (lone or not numbered)
            if worded or coded or (lone and apart):
                self._skip(row.line, "a title", text)
                continue
            if lone:
                raise refusal(f"{shown(text)} may be a title or a name: {HEADER_ADVICE}", row.line)
            if apart and not self._is_blank(rows[index + 1].line + 1):
                self.remarks.append(f"Read line {row.line} as a name, not a title: {shown(text)}.")
            return rows[index:]
        return rows[-1:]

    def _is_one_name(self, row: Row) -> bool:
        """A person types `Turing, Alan` with a space, and a spreadsheet's columns have none."""
        first, *rest = row.cells
        if not rest:
            return True
        typed = self._delimiter == "," and not re.search(r',[^\s,]|"', self._lines[row.line - 1])
        return (
            typed
            and len(rest) <= 2
            and cells.is_text(first)
            and not any(cells.is_mark(part) or re.search(r"[\d@]", part) for part in rest)
        )

    def _check_widths(self, rows: list[Row], header: Row) -> None:
        width = max(len(header.cells), self._lines[header.line - 1].count(self._delimiter) + 1)
        for row in rows:
            if len(row.cells) > width:
                cause = (
                    f"this row has {len(row.cells)} cells, and the header has {width}: give each "
                    f"column a heading, and quote any cell that holds {self._delimiter!r}"
                )
                raise refusal(cause, row.line)

    def _check_first_is_no_header(self, rows: list[Row]) -> None:
        """One in words that we do not know has text where the rows below have figures."""
        first, below = rows[0], rows[1:_HEADER_WITHIN]
        for column, value in enumerate(first.cells):
            under = [cell(row, column) for row in below]
            figures = any(cells.is_data(other) or cells.is_mark(other) for other in under)
            if figures and cells.is_text(value) and not cells.is_mark(value):
                raise unknown_columns(first)

    def _describe(self, columns: Columns, header: Row | None, width: int) -> None:
        def label(column: int) -> str:
            return shown(header.cells[column]) if header else f"column {column + 1}"

        if header is None and width == 1:
            self.notes.append("Read a name from each line.")
            return
        parts = [f"names from {' and '.join(map(label, columns.name))}"]
        for what, column in (("student numbers", columns.number), ("e-mails", columns.email)):
            parts.append(f"no {what}" if column is None else f"{what} from {label(column)}")
        between = _DELIMITERS.get(self._delimiter, repr(self._delimiter))
        note = f"Read {parts[0]}, {parts[1]} and {parts[2]}"
        self.notes.append(f"{note}, with {between} between columns." if width > 1 else f"{note}.")
        if columns.surname_first:
            self.notes.append("Turned names of the form 'Last, First' round.")

    def _student(self, row: Row, columns: Columns) -> Student | None:
        parts = [cell(row, column) for column in columns.name]
        name = " ".join(part for part in parts if not cells.is_missing(part))
        if columns.surname_first:
            name = cells.turned_round(name)
        # Canvas's own rows, such as "Points Possible", have no ID of any kind.
        ids = (cell(row, column) for column in (columns.canvas_id, columns.number, columns.email))
        if not name or (columns.canvas_id is not None and not any(ids)):
            self._skip(row.line, "a row without a student", _words(row))
            return None
        if _is_test_account(name, row, columns):
            self._skip(row.line, "a test account", name)
            return None
        email = cell(row, columns.email).removeprefix("#")
        if not (cells.is_email(email) or cells.is_missing(email)):
            self.remarks.append(f"Left out {shown(email)} on line {row.line}: it is no e-mail.")
        address = email if cells.is_email(email) else None
        return Student(name, _number(row, columns.number), address, row.line)

    def _without_remarks(self, students: list[Student]) -> list[Student]:
        """Subheadings and footers, which stand in the column of names."""
        bare = [student for student in students if not (student.student_id or student.email)]
        remarks = {student.line for student in bare if cells.is_title(student.name)}
        if 2 * len(remarks) > len(students):
            # They are the names of teams, such as "Group 1".
            remarks = set()
        for student in bare:
            if student.line in remarks:
                self._skip(student.line, "a remark", student.name)
            elif student is students[-1] and 2 * len(bare) < len(students):
                self._check_no_footer(student)
        return [student for student in students if student.line not in remarks]

    def _check_no_footer(self, last: Student) -> None:
        if last.line and self._is_blank(last.line - 1):
            cause = (
                f"{shown(last.name)} may be a remark or a name: "
                "delete it, or else the blank row above it"
            )
            raise refusal(cause, last.line)


def _is_personal(value: str) -> bool:
    return cells.is_email(value) or (cells.is_text(value) and value != "(read only)")


def _is_test_account(name: str, row: Row, columns: Columns) -> bool:
    if columns.canvas_id is None:
        # Blackboard's.
        return name.endswith("_PreviewUser")
    return name == "Test Student" or any(map(_TEST_LOGIN.fullmatch, row.cells))


def _number(row: Row, column: int | None) -> str | None:
    number = _WRAPPED.sub("", cell(row, column))
    if _ROUNDED.fullmatch(number):
        cause = f"a spreadsheet has rounded the student number {shown(number)}"
        raise refusal(f"{cause}: format its column as text, and save again", row.line)
    return None if cells.is_missing(number) else number


def _check_name(student: Student, as_chosen: bool) -> None:
    """Whoever chooses the columns may want a number in a name, to tell two apart."""
    name, line = student.name, student.line or 0
    NAME_LENGTH.check(len(name), "names", f"line {line}")
    if cells.is_data(name) or (cells.is_several_cells(name) and not as_chosen):
        cause = (
            f"{shown(name)} is not a name, or not only one: "
            "put names, numbers and e-mails in columns of their own, and check the delimiter"
        )
        raise refusal(cause, line)
