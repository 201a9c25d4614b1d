"""What a class list's cell can hold: a name, a number, an address, a mark or a remark."""

import re

from app.formats.csv_cells import is_date, is_number

is_email = re.compile(r"[^\s@,;<>]++@[^\s@,;<>]++").fullmatch
holds_email = re.compile(r"\w@[\w-]++\.\w").search
# Too long to be a mark, so that it can be told without a heading.
is_student_number = re.compile(r"#?[A-Za-z]{0,3}[0-9]{4,}+[A-Za-z]?").fullmatch
# Punctuation alone, or what a spreadsheet or a database writes for no value. "Nan" is a name.
is_missing = re.compile(r"[-–—?.#=_*`~]*+|NaN|NULL|(?i:#?n/a|#[A-Z/0]++[!?])").fullmatch
is_mark = re.compile(r"[A-F][-+*]?|(?i:pass(ed)?|fail(ed)?|absent|present|yes|no)").fullmatch
# A row that was not split. "Student 1001" may be a name, and "Wei Sample (1002)" tells two apart.
is_several_cells = re.compile(
    r"[\t;|]|^#?[A-Za-z]{0,3}\d++[.)]?\s|\s\s\d|\S\s++\S++\s++(?:\w{0,3}\d{4}|\d++[.,]\d)"
).search
is_summary = re.compile(
    r"(?:(?:grand|overall|class|course|group) )?"
    r"(?:(?:sub)?totals?|sum|count|mean|median|averages?|points possible|summe|gesamt|mittelwert"
    r"|durchschnitt|anzahl|moyenne|promedio|totaal|totale)(?: students)?(?: ?[:=(].*| [\d.,]++.*)?"
    r"|\d++ (?:students|participants|rows)",
    re.IGNORECASE,
).fullmatch
is_title = re.compile(
    r"^#|^//|^```|:$|: |\b(?:class|course|roster|list of|(?:student|name) list|students"
    r"|participants|attendance|grades|gradebook|semester|term|seminar|tutorial|lecturer?|section"
    r"|group|instructor|theory|economics|university|department|report|export(?:ed)?|generated"
    r"|printed|downloaded|(?:teilnehmer|kurs|namens)?liste)\b",
    re.IGNORECASE,
).search
is_staff = re.compile(
    r"(?i)(non-editing )?teacher|instructor|lecturer|professor|tutor|ta|teaching assistant"
    r"|grader|trainer(/in)?|dozent(/in)?|enseignant|profesor"
).fullmatch
holds_course_number = re.compile(r"(?<![(\d])\d{3}").search
_FIGURES = re.compile(r"[-+\d\s.,:/%#()]++|[A-Za-z]{1,3}[0-9]{5,}+[A-Za-z]?")


def is_data(cell: str) -> bool:
    """A number, a date or an address."""
    return bool(_FIGURES.fullmatch(cell) or is_number(cell) or is_date(cell) or holds_email(cell))


def is_text(cell: str) -> bool:
    return not (is_missing(cell) or is_data(cell))


def is_wording(cell: str) -> bool:
    """What a name or a heading could be."""
    return is_text(cell) and not is_mark(cell)


def turned_round(name: str) -> str:
    """`Example, Zoë` as `Zoë Example`. What follows a second comma, such as `Jr.`, stays last."""
    if "," not in name:
        return name
    last, first, *rest = map(str.strip, name.split(","))
    return ", ".join([f"{first} {last}".strip(), *rest])
