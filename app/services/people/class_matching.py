"""Tells which of a list's students already have a key in the class."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from app.errors import ConflictError, InvalidError
from app.formats.class_list import Student
from app.formats.class_list.cells import holds_email, turned_round
from app.formats.class_list.headings import plain
from app.formats.text import shown
from app.schemas.keys import Key

Person = Student | Key


@dataclass
class Matching:
    """Students are given by their places in the list."""

    keys: dict[int, Key] = field(default_factory=dict)
    repeats: set[int] = field(default_factory=set)
    updated: list[Key] = field(default_factory=list)
    """Keys, with what the list adds to them."""
    notes: list[str] = field(default_factory=list)


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def _words(person: Person) -> set[str]:
    return set(re.findall(r"[^\s,;|()<>]+", _fold(person.name)))


def _names(person: Person) -> list[str]:
    """`Example, Zoë` may be in either order."""
    name = _fold(person.name)
    return list(dict.fromkeys([turned_round(name), " ".join(name.replace(",", " ").split())]))


def _numbers(person: Person) -> list[str]:
    """A spreadsheet drops leading zeros, and may group the digits."""
    number = re.sub(r"[\s.,']", "", _fold(person.student_id or "")).lstrip("0")
    return [number] if number else []


def _emails(person: Person) -> list[str]:
    return [_fold(person.email)] if person.email else []


def _emails_with_names(person: Person) -> list[str]:
    return [f"{email} {name}" for email in _emails(person) for name in _names(person)]


def _details(person: Person) -> Iterable[str]:
    """A key without any may be named `Wei Sample (1002)`, or after a list's whole row."""
    details = [_fold(detail) for detail in (person.email, person.student_id) if detail]
    return details if details or isinstance(person, Student) else _words(person)


def _alike(student: Student, key: Key) -> bool:
    """A name may be corrected or changed, but hardly all of it."""
    ours, theirs = (
        {*map(plain, re.split(r"[\s-]", each.name)), *_emails(each)} for each in (student, key)
    )
    return bool(ours & theirs)


def _agree(student: Student, key: Key, *marks: Callable[[Person], list[str]]) -> bool:
    return all(not of(student) or not of(key) or of(student) == of(key) for of in marks)


# What a student and their key share, and what else must hold, with the surest evidence first.
# Two systems may number one student differently, and two students may share an address.
_EVIDENCE: list[tuple[Callable[[Person], Iterable[str]], Callable[[Student, Key], bool]]] = [
    (_numbers, _alike),
    (_emails_with_names, _alike),
    (_emails, lambda student, key: _agree(student, key, _numbers)),
    (_details, lambda student, key: _words(student) < _words(key)),
    (_names, lambda student, key: _agree(student, key, _numbers, _emails)),
]


def match(students: list[Student], members: list[Key]) -> Matching:
    """Each key goes to at most one student."""
    found = Matching()
    waiting = _without_repeats(students, found)
    free = {key.id: key for key in members}
    for marks, fits in _EVIDENCE:
        index = defaultdict(list)
        for member in free.values():
            for mark in marks(member):
                index[mark].append(member)
        claims = Counter(mark for student in waiting.values() for mark in marks(student))
        for place, student in list(waiting.items()):
            shared = next((mark for mark in marks(student) if mark in index), None)
            if shared is None:
                continue
            keys = index[shared]
            if key := next((key for key in keys if key.id in free and fits(student, key)), None):
                del waiting[place]
                found.keys[place] = free.pop(key.id)
                # Among several such keys, we cannot know whose details these are.
                if len(keys) == 1:
                    _learn(student, key, found, contested=claims[shared] > 1)
            elif marks is _numbers:
                raise _someone_elses(student, keys[0])
    return found


def _without_repeats(students: list[Student], found: Matching) -> dict[int, Student]:
    firsts: dict[tuple[str, ...], int] = {}
    for place, student in enumerate(students):
        who = tuple(_numbers(student) or [_names(student)[0], "".join(_emails(student))])
        if firsts.setdefault(who, place) == place:
            continue
        first = students[firsts[who]]
        if _names(first)[0] != _names(student)[0]:
            both = f"{shown(first.name)} and {shown(student.name)}"
            cause = f"{both} have the same student number, {shown(student.student_id or '')}"
            raise InvalidError(cause, "names", f"line {student.line}")
        found.repeats.add(place)
        note = f"{shown(student.name)} is listed again, and has one key."
        if not (student.student_id or student.email):
            note += " If they are two people, give each a student number or an e-mail."
        found.notes.append(note)
    return {place: students[place] for place in firsts.values()}


def _learn(student: Student, key: Key, found: Matching, contested: bool) -> None:
    details = {
        # A name that holds an address was a list's whole row.
        "name": student.name if holds_email(key.name) else key.name,
        "student_id": key.student_id or student.student_id,
        "email": student.email or key.email,
    }
    if (updated := key.model_copy(update=details)) != key:
        found.updated.append(updated)
    if contested or not set(_names(student)) & set(_names(key)):
        where = f" on line {student.line}" if student.line else ""
        found.notes.append(f"Took the key of {shown(key.name)} for {shown(student.name)}{where}.")


def _someone_elses(student: Student, key: Key) -> ConflictError:
    cause = (
        f"the list gives the student number {shown(student.student_id or '')} to "
        f"{shown(student.name)}, and in the class it belongs to {shown(key.name)}: "
        f"correct the list, or revoke the key {key.id}"
    )
    return ConflictError(cause, "names", f"line {student.line}")
