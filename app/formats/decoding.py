"""A file's bytes as text."""

import io
from typing import Literal

from bs4.dammit import UnicodeDammit

from app.errors import InvalidError
from app.limits import BODY_BYTES

Encoding = Literal["utf-8", "utf-16", "cp1252"]

# Workbooks, PDF and rich text.
_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf")
_ADVICE = "save it as plain text in UTF-8, which Excel calls CSV UTF-8"


def decode(data: bytes, encoding: Encoding | None = None) -> tuple[str, list[str]]:
    """The text, with every line ending in a plain newline, and a note if it took a guess."""
    BODY_BYTES.check(len(data))
    if not data:
        return "", []
    if data.startswith(_DOCUMENTS):
        raise InvalidError(f"this is a document or a workbook, such as .xlsx: {_ADVICE}")
    expected = [encoding] if encoding else ["utf-8", "cp1252"]
    # Latin-1 takes any bytes, so the library stops there and makes no slow guess of its own.
    read = UnicodeDammit(data, user_encodings=[*expected, "latin-1"])
    text, used = read.unicode_markup or "", read.original_encoding
    if "\0" in text or used not in (*expected, read.detector.sniffed_encoding):
        raise InvalidError(
            f"this is not text in {' or '.join(map(str.upper, expected))}: {_ADVICE}"
        )
    note = f"Read the file as Windows-1252. If accents look wrong, {_ADVICE}."
    return io.StringIO(text, newline=None).read(), [note] if used in expected[1:] else []
