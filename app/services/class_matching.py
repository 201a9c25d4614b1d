"""Tells which of a list's students already have a key in the class."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from app.errors import ConflictError, InvalidError
from app.formats.class_cells import is_data, turned_round
from app.formats.class_list import Student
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


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\s,;|()<>]+", _fold(text)))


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


def _differ(marks: Callable[[Person], list[str]], student: Student, key: Key) -> bool:
    return bool(marks(student) and marks(key) and marks(student) != marks(key))


def _alike(one: Person, other: Person) -> bool:
    """A name may be corrected or changed, but hardly all of it."""

    def letters(person: Person) -> set[str]:
        plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", person.name))
        return _words(plain.replace("-", " "))

    return bool(letters(one) & letters(other) or set(_emails(one)) & set(_emails(other)))


def match(students: list[Student], members: list[Key]) -> Matching:
    """Each key goes to at most one student, on the surest evidence first."""
    matcher = _Matcher(students, members)
    matcher.by_number()
    matcher.by_email()
    matcher.by_details_in_the_name()
    matcher.by_name()
    return matcher.found


class _Matcher:
    def __init__(self, students: list[Student], members: list[Key]) -> None:
        self.found = Matching()
        self._free = {key.id: key for key in members}
        self._waiting = dict(enumerate(students))
        self._drop_repeats()

    def _drop_repeats(self) -> None:
        seen: dict[tuple[str, ...], Student] = {}
        for place, student in list(self._waiting.items()):
            who = tuple(_numbers(student) or [_names(student)[0], "".join(_emails(student))])
            if who not in seen:
                seen[who] = student
                continue
            if _names(seen[who])[0] != _names(student)[0]:
                both = f"{shown(seen[who].name)} and {shown(student.name)}"
                cause = f"{both} have the same student number, {shown(student.student_id or '')}"
                raise InvalidError(cause, "names", f"line {student.line}")
            del self._waiting[place]
            self.found.repeats.add(place)
            note = f"{shown(student.name)} is listed again, and has one key."
            if not (student.student_id or student.email):
                note += " If they are two people, give each a student number or an e-mail."
            self.found.notes.append(note)

    def _candidates(
        self,
        of_student: Callable[[Student], Iterable[str]],
        of_key: Callable[[Key], Iterable[str]],
    ) -> list[tuple[int, Student, list[Key]]]:
        """For each student who is waiting, the free keys that share a mark with them."""
        index = defaultdict(list)
        for key in self._free.values():
            for mark in of_key(key):
                index[mark].append(key)
        found = []
        for place, student in self._waiting.items():
            marks = [mark for mark in of_student(student) if mark in index]
            if marks:
                found.append((place, student, index[marks[0]]))
        return found

    def _pair(self, place: int, keys: Iterable[Key], learn: bool = True) -> Key | None:
        key = next((key for key in keys if key.id in self._free), None)
        if key is None:
            return None
        student = self._waiting.pop(place)
        self.found.keys[place] = self._free.pop(key.id)
        details = {
            # A name that holds an address was a list's whole row.
            "name": student.name if is_data(key.name) else key.name,
            "student_id": key.student_id or student.student_id,
            "email": student.email or key.email,
        }
        if learn and (updated := key.model_copy(update=details)) != key:
            self.found.updated.append(updated)
        if not set(_names(student)) & set(_names(key)):
            self.found.notes.append(f"{shown(student.name)} has the key of {shown(key.name)}.")
        return key

    def by_number(self) -> None:
        for place, student, keys in self._candidates(_numbers, _numbers):
            if not self._pair(place, (key for key in keys if _alike(student, key))):
                cause = (
                    f"the list gives the student number {shown(student.student_id or '')} to "
                    f"{shown(student.name)}, and in the class it belongs to {shown(keys[0].name)}: "
                    f"correct the list, or revoke the key {keys[0].id}"
                )
                raise ConflictError(cause, "names", f"line {student.line}")

    def by_email(self) -> None:
        """Two systems may number one student differently, and two students may share an address."""
        for place, _, keys in self._candidates(_emails_with_names, _emails_with_names):
            self._pair(place, keys)
        for place, student, keys in self._candidates(_emails, _emails):
            if len(keys) == 1 and not _differ(_numbers, student, keys[0]):
                self._pair(place, keys)

    def by_details_in_the_name(self) -> None:
        """In a class with names only, a name may be `Wei Sample (1002)`, or a list's whole row."""

        def details(student: Student) -> list[str]:
            return [_fold(detail) for detail in (student.email, student.student_id) if detail]

        def words(key: Key) -> set[str]:
            return set() if key.student_id or key.email else _words(key.name)

        for place, student, keys in self._candidates(details, words):
            self._pair(place, (key for key in keys if _words(student.name) <= _words(key.name)))

    def by_name(self) -> None:
        candidates = self._candidates(_names, _names)
        namesakes = Counter(_names(student)[0] for _, student, _ in candidates)
        for place, student, keys in candidates:
            possible = (
                key
                for key in keys
                if key.id in self._free
                and not (_differ(_numbers, student, key) or _differ(_emails, student, key))
            )
            # Among several keys of one name, we cannot know whose details these are.
            key = self._pair(place, possible, learn=len(keys) == 1)
            if key and len(keys) == 1 and namesakes[_names(student)[0]] > 1:
                self.found.notes.append(
                    f"Several students are called {shown(student.name)}, and one key was. "
                    f"Took it to belong to the one on line {student.line}."
                )
