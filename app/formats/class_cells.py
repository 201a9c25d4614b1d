"""What a class list's cell can hold: a heading, a name, a number, an address or a remark."""

import re
import unicodedata
from itertools import product

from app.formats.csv_cells import is_date, is_number


def heading(cell: str) -> str:
    """A heading without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", cell[:100]).casefold()))


def _headings(text: str) -> list[str]:
    return [heading(word) for word in text.split(",")]


# Where a file has several of one list, the earliest is used.
FIRST_NAMES = _headings(
    "first name, first names, given name, given names, forename, forenames, first, given, "
    "student first name, Vorname, prénom, voornaam, fornavn, förnamn, etunimi, imię, 名"
)
LAST_NAMES = _headings(
    "last name, surname, family name, last, family, student last name, Nachname, Familienname, "
    "nom de famille, apellidos, apellido, cognome, sobrenome, apelido, achternaam, etternavn, "
    "efternavn, efternamn, sukunimi, nazwisko, 姓"
)
NAME_PARTICLES = _headings("tussenvoegsel, tussenvoegsels, voorvoegsel")
NAMES = _headings(
    "name, full name, student name, student's name, student full name, name of student, "
    "display name, your name, names, student names, vollständiger Name, nom complet, "
    "nombre completo, nome completo, volledige naam, nom, nombre, nome, naam, navn, namn, nimi, "
    "姓名, 氏名, ФИО, student, students, participant, participants, entrant, learner, pupil, "
    "Teilnehmer, Teilnehmer/in, Studierende, étudiant, étudiants, estudiante, alumno, studente"
)
# Such as "Last name, first name".
NAMES += [
    both
    for first, last in product(FIRST_NAMES, [*LAST_NAMES, "name", "nom"])
    for both in (first + last, last + first)
    if both not in FIRST_NAMES
]
NUMBERS = _headings(
    "SIS User ID, SIS ID, student ID, student number, student no, student nr, student ID number, "
    "ID number, OrgDefinedId, matriculation number, registration number, candidate number, "
    "roll number, roll no, SID, Matrikelnummer, Matrikelnr, Matr.-Nr., Matrikel, ID-Nummer, "
    "numéro d'identification, numéro étudiant, numéro d'étudiant, número de ID, matrícula, "
    "número de identificação, codice identificativo, studentnummer, matricola, 学号, ID, number"
)
EMAILS = _headings(
    "email, email address, student email, mail, E-Mail-Adresse, adresse de courriel, courriel, "
    "adresse e-mail, dirección de correo, correo, correo electrónico, indirizzo email, "
    "endereço de e-mail, e-mailadres, e-post, e-postadress, sähköposti, 邮箱"
)
# These often hold an address, and never a name.
LOGINS = _headings("SIS Login ID, login ID, login, username, user ID, Benutzername, Anmeldename")
_HEADINGS = {*FIRST_NAMES, *LAST_NAMES, *NAMES, *NUMBERS, *EMAILS, *LOGINS}

_EMAIL = re.compile(r"[^\s@,;<>]++@[^\s@,;<>]++")
_HOLDS_EMAIL = re.compile(r"\w@[\w-]++\.\w")
_STUDENT_NUMBER = re.compile(r"#?[A-Za-z]{0,3}[0-9]{4,}+[A-Za-z]?")
_MISSING = re.compile(r"[-–—?.#]*+|n/a|#n/a|#[A-Z/0]++[!?]", re.IGNORECASE)
_FIGURES = re.compile(r"[-+\d\s.,:/%#()]++|[A-Za-z]{1,3}[0-9]{5,}+[A-Za-z]?")
_MARK = re.compile(r"[A-F][-+*]?|(?i:pass(ed)?|fail(ed)?|absent|present|yes|no|true|false)")
# "Student 1001" may be a name, and "Wei Sample (1002)" tells two apart.
_NAME_AND_FIGURE = re.compile(r"\S\s++\S++\s++(?:[0-9]{4}|[0-9]++[.,][0-9])")
_SUMMARY = re.compile(
    r"(?:(?:grand|overall|class|course|group) )?"
    r"(?:(?:sub)?totals?|sum|count|mean|median|averages?|points possible|summe|gesamt|mittelwert"
    r"|durchschnitt|anzahl|moyenne|promedio|totaal|totale)(?: students)?(?: ?[:=(].*| [\d.,]++.*)?"
    r"|\d++ (?:students|participants|rows)",
    re.IGNORECASE,
)
_TITLE = re.compile(
    r"^#|^//|:$|: |\b(?:class|course|roster|register|list of|(?:student|name) list|students"
    r"|participants|attendance|grades|gradebook|semester|term|seminar|tutorial|lecturer?|section"
    r"|group|instructor|theory|economics|university|department|report|export(?:ed)?|generated"
    r"|printed|downloaded|\w*liste)\b",
    re.IGNORECASE,
)


def is_heading(cell: str) -> bool:
    return heading(cell) in _HEADINGS


def is_email(cell: str) -> bool:
    return bool(_EMAIL.fullmatch(cell))


def is_student_number(cell: str) -> bool:
    """Too long to be a mark, so that it can be told without a heading."""
    return bool(_STUDENT_NUMBER.fullmatch(cell))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def is_mark(cell: str) -> bool:
    return bool(_MARK.fullmatch(cell))


def is_summary(cell: str) -> bool:
    return bool(_SUMMARY.fullmatch(cell))


def is_title(text: str) -> bool:
    return bool(_TITLE.search(text))


def is_data(cell: str) -> bool:
    """A number, a date or an address, which no name is."""
    figures = _FIGURES.fullmatch(cell) or is_number(cell) or is_date(cell)
    return bool(figures or _HOLDS_EMAIL.search(cell))


def is_text(cell: str) -> bool:
    return not (is_missing(cell) or is_data(cell))


def is_several_cells(text: str) -> bool:
    """What a row looks like when it was not split at its delimiter."""
    return any(delimiter in text for delimiter in "\t;|") or bool(_NAME_AND_FIGURE.search(text))


def turned_round(name: str) -> str:
    """`Example, Zoë` as `Zoë Example`. What follows a second comma, such as `Jr.`, stays last."""
    if "," not in name:
        return name
    last, first, *rest = map(str.strip, name.split(","))
    return ", ".join([f"{first} {last}".strip(), *rest])
