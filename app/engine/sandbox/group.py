"""Neighbouring matches that share an interpreter for as long as that cannot change a result."""

import hashlib
from dataclasses import dataclass

from app.engine.sandbox.diagnosis import describe_failure, explain_trap
from app.engine.sandbox.guest.protocol import FAILED_MARK, IDLE_MARK
from app.engine.sandbox.log import Log
from app.engine.sandbox.payload import Payload
from app.engine.sandbox.records import (
    Failure,
    NotBriefError,
    OutOfMemoryError,
    OutOfStackError,
    TooManyTogetherError,
    TrapError,
)
from app.engine.sandbox.room import Room
from app.engine.sandbox.session import Session

_PARTS = 4


@dataclass
class Common:
    """What the groups of one Program have in common."""

    payload: Payload
    seeds: list[int]
    failures: dict[int, Failure]
    room: Room


class Group:
    """Keeps every message that it was sent, so that an interpreter can always be rebuilt.

    After a trap it splits into parts, which replay. Only a match that is alone fails by a trap.
    """

    def __init__(self, common: Common, matches: range, log: Log | None = None) -> None:
        self._common = common
        self._matches = matches
        self._log = log or Log(len(matches))
        self._idle = IDLE_MARK * len(matches)
        self._parts: list[Group] = []
        self._session: Session | None = None
        self._allowance = self._taken = 0
        self._is_kept = False

    def play(self, played: str) -> str:
        if played[::2] == self._idle:
            return self._idle
        if self._parts:
            return "".join([part.play(self._cut(played, part._matches)) for part in self._parts])
        try:
            session = self._session or self._resume(played)
            moves = session.play(played)
        except TrapError as trap:
            return self._recover(trap, played)
        self._log.append(played)
        if FAILED_MARK in moves:
            self._record_failures(session, moves)
        if not self._is_kept:
            self.close()
        return moves

    def turns_of(self, match: int) -> Log:
        for part in self._parts:
            if match in part._matches:
                return part.turns_of(match)
        return self._log_of(range(match, match + 1))

    def split(self, size: int) -> None:
        spans = [self._matches[at : at + size] for at in range(0, len(self._matches), size)]
        self._parts = [Group(self._common, span, self._log_of(span)) for span in spans]
        self._log = Log(len(self._matches))

    def close(self) -> None:
        for part in self._parts:
            part.close()
        if self._session:
            self._session.close()
        if self._taken:
            self._common.room.give_back(self._taken)
        self._session, self._taken = None, 0

    def _cut(self, played: str, span: range) -> str:
        first = self._matches.start
        return played[2 * (span.start - first) : 2 * (span.stop - first)]

    def _log_of(self, span: range) -> Log:
        return self._log.of(span.start - self._matches.start, span.stop - self._matches.start)

    def _resume(self, played: str) -> Session:
        """Bring a new interpreter up to this message, leaving out the failed matches."""
        common, payload, count = self._common, self._common.payload, len(self._matches)
        if count == 1 and payload.traps and self._trap_key(played) in payload.traps:
            raise TrapError("as in an identical match")
        seeds = [None if each in common.failures else common.seeds[each] for each in self._matches]
        self._allowance, size = payload.allowance(count), payload.interpreter_bytes(count)
        self._is_kept, self._taken = common.room.take(size), size
        self._session = session = Session(payload, seeds, self._allowance)
        session.load()
        session.start()
        for earlier in self._log:
            session.play(earlier)
        return session

    def _record_failures(self, session: Session, moves: str) -> None:
        common = self._common
        for place, match in enumerate(self._matches):
            if moves[place] == FAILED_MARK:
                common.failures[match] = describe_failure(
                    common.payload.game, self.turns_of(match), session.notes.get(place)
                )
        if all(match in common.failures for match in self._matches):
            self.close()

    def _trap_key(self, played: str) -> bytes:
        common = self._common
        seed = common.seeds[self._matches.start] if common.payload.compiled["may_draw"] else ""
        return hashlib.sha256(f"{seed}:{played}".encode() + self._log.packed).digest()

    def _recover(self, trap: TrapError, played: str) -> str:
        payload, count = self._common.payload, len(self._matches)
        notes = self._session.notes.values() if self._session else ()
        was_shallow = self._session is not None and not self._session.deep
        self.close()
        if is_full := isinstance(trap, OutOfMemoryError):
            payload.outgrown = max(payload.outgrown, self._allowance / count)
        if isinstance(trap, OutOfStackError) and was_shallow:
            payload.deep = True
        elif isinstance(trap, NotBriefError) or (
            is_full and payload.allowance(count) > self._allowance
        ):
            pass
        elif count > 1:
            parts = trap.parts if isinstance(trap, TooManyTogetherError) else _PARTS
            size = 1 if any(note.unshareable for note in notes) else -(-count // parts)
            payload.most_together = min(payload.most_together, size)
            self.split(min(size, payload.group_size) if is_full else size)
        else:
            return self._fail(trap, played)
        return self.play(played)

    def _fail(self, trap: TrapError, played: str) -> str:
        common, match, key = self._common, self._matches.start, self._trap_key(played)
        payload = common.payload
        self._log.append(played)
        if key not in payload.traps:
            payload.traps[key] = explain_trap(payload, common.seeds[match], self._log, trap)
        common.failures[match] = payload.traps[key]
        return FAILED_MARK
