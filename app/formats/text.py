"""What the readers share: places in a file, and numbers."""

import re

from app.errors import InvalidError
from app.limits import MAGNITUDE

# Stricter than float(), which also takes "nan", "1_000" and the digits of other scripts.
DECIMAL = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
WHOLE = re.compile(r"[0-9]{1,15}")


def refusal(cause: str, line: int, column: int | None = None) -> InvalidError:
    if column is None:
        return InvalidError(cause, f"line {line}", line=line)
    return InvalidError(cause, f"line {line}, column {column}", line=line, column=column)


def refusal_at(cause: str, text: str, offset: int) -> InvalidError:
    return refusal(cause, text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))


def shown(text: str) -> str:
    """A piece of the file, short and printable enough to quote in a message."""
    return repr(text if len(text) <= 40 else text[:40] + "…")


def too_large(text: str) -> str:
    return f"{shown(text)} is past the limit of {MAGNITUDE.most:,} {MAGNITUDE.of}"
