"""Names as people type them."""

import difflib
import unicodedata
from collections.abc import Mapping


def fold(name: str) -> str:
    """A name without its case, spacing or word separators, by which it is looked up."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return "".join(letter for letter in plain if not letter.isspace() and letter not in "-_'’")


def suggestion(name: str, names_by_fold: Mapping[str, str]) -> str:
    """The end of a sentence about a name that was not found."""
    close = difflib.get_close_matches(fold(name), names_by_fold, n=3, cutoff=0.7)
    names = dict.fromkeys(repr(names_by_fold[match]) for match in close)
    return f"; did you mean {' or '.join(names)}?" if names else ""
