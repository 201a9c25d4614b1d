"""The messages that an interpreter was sent, from which another can be brought to its state."""

from codecs import utf_16_le_decode, utf_16_le_encode
from collections.abc import Iterator

import numpy as np

from app.engine.sandbox.guest.protocol import IDLE, OFFSET


class Log:
    """Each has two marks for each match. They are packed, since there may be millions."""

    def __init__(self, matches: int, packed: bytes = b"") -> None:
        self._matches, self._width, self.packed = matches, 4 * matches, bytearray(packed)

    def __len__(self) -> int:
        return len(self.packed) // self._width

    def append(self, played: str) -> None:
        self.packed += utf_16_le_encode(played)[0]

    def between(self, start: int, stop: int) -> Iterator[str]:
        for at in range(start * self._width, stop * self._width, self._width):
            yield utf_16_le_decode(self.packed[at : at + self._width])[0]

    def __iter__(self) -> Iterator[str]:
        return self.between(0, len(self))

    def of(self, start: int, stop: int) -> "Log":
        """Of some of its matches, without the messages in which all of those were idle."""
        marks = np.frombuffer(self.packed, "<u2").reshape(-1, self._matches, 2)[:, start:stop]
        return Log(stop - start, marks[(marks[..., 0] != IDLE + OFFSET).any(1)].tobytes())
