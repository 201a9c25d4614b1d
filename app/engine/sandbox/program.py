"""One entrant's source, playing many matches in lockstep."""

from codecs import utf_16_le_decode, utf_16_le_encode
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from app.engine.sandbox.diagnosis import recover_printed
from app.engine.sandbox.group import Common, Group
from app.engine.sandbox.guest.protocol import FAILED, IDLE, OFFSET
from app.engine.sandbox.payload import Payload
from app.engine.sandbox.records import Failure
from app.engine.sandbox.room import Room

_OFFSET = np.array(OFFSET, np.uint16)
_INDEX_OF_MARK = np.arange(256 + OFFSET, dtype=np.int64) - OFFSET


class Program:
    """A match's moves and verdict depend only on the source, the game, its seed and its history.

    Use a Program from one thread at a time.
    """

    def __init__(self, payload: Payload, seeds: Sequence[int], room: Room | None = None) -> None:
        self.failures: dict[int, Failure] = {}
        self._failed = np.empty(0, np.int64)
        self._played = np.empty((len(seeds), 2), np.uint16)
        self._mine, self._theirs = self._played.T
        self._common = Common(payload, list(map(int, seeds)), self.failures, room or Room())
        self._group = Group(self._common, range(len(seeds)))
        if len(seeds) > payload.group_size:
            self._group.split(payload.group_size)

    def moves(self, mine: NDArray[np.int64], theirs: NDArray[np.int64]) -> NDArray[np.int64]:
        """Each match's next action, or FAILED.

        The arguments hold the actions really played on each match's previous turn: FIRST if there
        was none, and IDLE if the match does not move in this call.
        """
        if refusal := self._common.payload.refusal:
            self.failures.update(dict.fromkeys(np.flatnonzero(mine != IDLE).tolist(), refusal))
            return np.full(len(mine), FAILED, np.int64)
        self._mine[:] = mine
        self._theirs[:] = theirs
        if self.failures:
            if len(self._failed) != len(self.failures):
                self._failed = np.fromiter(self.failures, np.int64)
            self._played[self._failed] = IDLE % 2**16
        played = utf_16_le_decode((self._played + _OFFSET).data)[0]
        marks = utf_16_le_encode(self._group.play(played))[0]
        moves = _INDEX_OF_MARK.take(np.frombuffer(marks, np.uint16))
        if self.failures:
            moves[self._failed] = FAILED
        return moves

    def printed(self, match: int) -> str:
        """The end of what a match has printed so far. This plays the match again."""
        if match in self.failures:
            return self.failures[match].printed
        if not (turns := self._group.turns_of(match)):
            return ""
        return recover_printed(self._common.payload, self._common.seeds[match], turns)

    def close(self) -> None:
        self._group.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
