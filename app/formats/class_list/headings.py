"""The headings that course systems and people give a class list's columns."""

import unicodedata
from itertools import product


def plain(heading: str) -> str:
    """Without its case, accents, spaces and punctuation."""
    letters = filter(str.isalnum, unicodedata.normalize("NFKD", heading[:100]).casefold())
    return "".join(letters) or heading


def _each(text: str) -> list[str]:
    return [plain(heading) for heading in text.split(",")]


# Where a file has several of one list, the earliest is used.
FIRST_NAMES = _each(
    "first name, first names, given name, given names, forename, forenames, first, given, "
    "student first name, Vorname, prénom, voornaam, fornavn, förnamn, etunimi, imię, 名"
)
LAST_NAMES = _each(
    "last name, surname, family name, last, family, student last name, Nachname, Familienname, "
    "nom de famille, apellidos, apellido, cognome, sobrenome, apelido, achternaam, etternavn, "
    "efternavn, efternamn, sukunimi, nazwisko, 姓"
)
NAME_PARTICLES = _each("tussenvoegsel, tussenvoegsels, voorvoegsel")
NAMES = _each(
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
NUMBERS = _each(
    "SIS User ID, SIS ID, student SIS ID, student ID, student number, student no, student nr, "
    "student ID number, ID number, OrgDefinedId, matriculation number, registration number, "
    "candidate number, roll number, roll no, SID, Matrikelnummer, Matrikelnr, Matr.-Nr., "
    "Matrikel, ID-Nummer, "
    "numéro d'identification, numéro étudiant, numéro d'étudiant, número de ID, matrícula, "
    "número de identificação, codice identificativo, studentnummer, matricola, 学号, ID, number"
)
EMAILS = _each(
    "email, email address, student email, mail, E-Mail-Adresse, adresse de courriel, courriel, "
    "adresse e-mail, dirección de correo, correo, correo electrónico, indirizzo email, "
    "endereço de e-mail, e-mailadres, e-post, e-postadress, sähköposti, 邮箱"
)
# These often hold an address, and never a name.
LOGINS = _each("SIS Login ID, login ID, login, username, user ID, Benutzername, Anmeldename")
ROLES = _each("role, roles, Rolle, Rollen, rôle, rôles, rol")
_KNOWN = {*FIRST_NAMES, *LAST_NAMES, *NAMES, *NUMBERS, *EMAILS, *LOGINS}


def is_heading(cell: str) -> bool:
    return plain(cell) in _KNOWN
