"""A file's bytes as text."""

import codecs
import io
from typing import Literal

from bs4.dammit import UnicodeDammit

from app.errors import InvalidError
from app.limits import BODY_BYTES

Encoding = Literal["utf-8", "utf-16", "cp1252"]

_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive, or a workbook such as .xlsx, .ods or .numbers",
    b"\xd0\xcf\x11\xe0": "an Office file, such as .xls",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
}
_ADVICE = "save it as plain text in UTF-8, which Excel calls CSV UTF-8"


def decode(data: bytes, encoding: Encoding | None = None) -> tuple[str, list[str]]:
    """The text, with every line ending in a plain newline, and a note if it took a guess."""
    BODY_BYTES.check(len(data))
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return "", []
    for start, kind in _NOT_TEXT.items():
        if data.startswith(start):
            raise InvalidError(f"this is {kind}: {_ADVICE}")
    allowed = [encoding] if encoding else ["utf-8", "cp1252"]
    # Latin-1 takes any bytes, so the library stops there and makes no slow guess of its own.
    read = UnicodeDammit(data, user_encodings=[*allowed, "latin-1"])
    if marked := read.detector.sniffed_encoding:
        allowed = [marked]
    text = read.unicode_markup or ""
    if "\0" in text or read.original_encoding not in allowed:
        expected = " or ".join(map(str.upper, allowed))
        raise InvalidError(f"this is not text in {expected}: {_ADVICE}")
    notes = []
    if read.original_encoding == "cp1252" and not encoding:
        notes.append(f"Read the file as Windows-1252. If accents look wrong, {_ADVICE}.")
    return io.StringIO(text, newline=None).read(), notes
