"""Turning a file's labels into names that actions may have."""

import re
from collections.abc import Sequence
from itertools import count

from app.formats.text import shown
from app.limits import NAME_LENGTH

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
_MOST_NOTES = 20


def action_names(labels: Sequence[str], noun: str) -> tuple[list[str], list[str]]:
    """Distinct, valid names, and notes on those that had to change. Valid labels never change."""
    repairs = [_repair(label, position) for position, label in enumerate(labels, 1)]
    reserved = {name for name, fault in repairs if not fault}
    names: dict[str, None] = {}
    notes = []
    suffixes = count(2)
    for position, (label, (stem, fault)) in enumerate(zip(labels, repairs, strict=True), 1):
        name = stem
        while name in names or (name != label and name in reserved):
            suffix = f" ({next(suffixes)})"
            name = stem[: NAME_LENGTH.most - len(suffix)] + suffix
        names[name] = None
        if name != label:
            reason = fault or "is used twice"
            notes.append(f"Renamed {noun} {position} to {name!r}: {shown(label)} {reason}.")
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"Renamed {len(notes) - _MOST_NOTES:,} more in the same way."]
    return list(names), notes


def _repair(label: str, position: int) -> tuple[str, str]:
    """The nearest valid name, and what was wrong, if anything."""
    name = _CONTROL.sub(" ", label[: NAME_LENGTH.most]).replace(",", ";").strip()
    if not name:
        return str(position), "is blank"
    if name == "*":
        return "star", "stands for any action"
    if len(label) > NAME_LENGTH.most:
        return name, f"has more than {NAME_LENGTH.most} characters"
    if "," in label:
        return name, "has a comma"
    if _CONTROL.search(label):
        return name, "has a control character"
    return label, ""
