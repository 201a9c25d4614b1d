"""Neighbouring matches that share an interpreter for as long as that cannot change a result."""

from dataclasses import dataclass, field

from app.engine.sandbox import budgets
from app.engine.sandbox.diagnosis import describe_failure, explain_trap
from app.engine.sandbox.guest.protocol import FAILED_MARK, IDLE_MARK
from app.engine.sandbox.records import Failure, OutOfMemoryError, OutOfStackError, TrapError
from app.engine.sandbox.session import Payload, Session

_PARTS = 4


@dataclass
class Common:
    """What the groups of one Program have in common."""

    payload: Payload
    seeds: list[int]
    failures: dict[int, Failure]
    pool: budgets.MemoryPool = field(
        default_factory=lambda: budgets.MemoryPool(budgets.PROGRAM_POOL_BYTES)
    )
    # Stopping a runaway is dear, so it is done once for matches that cannot differ.
    traps: dict[str, Failure] = field(default_factory=dict)


class Group:
    """Keeps every message that it was sent, so that an interpreter can always be rebuilt.

    After a trap it splits into parts, which replay. Only a match that is alone fails by a trap.
    """

    def __init__(self, common: Common, matches: range, log: list[str] | None = None) -> None:
        self._common = common
        self._matches = matches
        self._log = log or []
        self._idle = IDLE_MARK * len(matches)
        self._parts: list[Group] = []
        self._session: Session | None = None
        self._pool: budgets.MemoryPool | None = None
        self._allowance, *self._larger_allowances = (
            budgets.LONE_ALLOWANCES if len(matches) == 1 else budgets.SHARED_ALLOWANCES
        )

    def play(self, played: str) -> str:
        if played[::2] == self._idle:
            return self._idle
        if self._parts:
            return "".join([part.play(self._cut(played, part._matches)) for part in self._parts])
        self._log.append(played)
        try:
            session = self._session or self._resume()
            moves = session.play(played)
        except TrapError as trap:
            self._log.pop()
            return self._recover(trap, played)
        if FAILED_MARK in moves:
            self._record_failures(session, moves)
        if not self._pool:
            self._keep_or_drop_session()
        return moves

    def turns_of(self, match: int) -> list[str]:
        for part in self._parts:
            if match in part._matches:
                return part.turns_of(match)
        return self._log_of(range(match, match + 1))

    def split(self, size: int) -> None:
        spans = [self._matches[at : at + size] for at in range(0, len(self._matches), size)]
        self._parts = [Group(self._common, span, self._log_of(span)) for span in spans]
        self._log = []

    def close(self) -> None:
        for part in self._parts:
            part.close()
        if self._session:
            self._session.close()
        if self._pool:
            self._pool.give_back(self._allowance + budgets.INSTANCE_OVERHEAD)
        self._session = self._pool = None

    def _cut(self, played: str, span: range) -> str:
        first = self._matches.start
        return played[2 * (span.start - first) : 2 * (span.stop - first)]

    def _log_of(self, span: range) -> list[str]:
        idle = IDLE_MARK * len(span)
        return [cut for played in self._log if (cut := self._cut(played, span))[::2] != idle]

    def _resume(self) -> Session:
        """Bring a new interpreter up to the last message, leaving out the failed matches."""
        common = self._common
        if len(self._matches) == 1 and common.traps and self._trap_key() in common.traps:
            raise TrapError("as in an identical match")
        seeds = [None if each in common.failures else common.seeds[each] for each in self._matches]
        self._session = session = Session(common.payload, seeds, self._allowance)
        session.load()
        session.start()
        for played in self._log[:-1]:
            session.play(played)
        return session

    def _keep_or_drop_session(self) -> None:
        """When memory is short the interpreter is rebuilt for every move: slow, but the same."""
        for pool in (self._common.pool, budgets.process_pool):
            if self._session and pool.take(self._allowance + budgets.INSTANCE_OVERHEAD):
                self._pool = pool
                return
        self.close()

    def _record_failures(self, session: Session, moves: str) -> None:
        common = self._common
        for place, match in enumerate(self._matches):
            if moves[place] == FAILED_MARK:
                common.failures[match] = describe_failure(
                    common.payload.game, self.turns_of(match), session.notes.get(place)
                )
        if all(match in common.failures for match in self._matches):
            self.close()

    def _trap_key(self) -> str:
        seed = self._common.seeds[self._matches.start]
        return f"{seed if self._common.payload.compiled['may_draw'] else ''}:{''.join(self._log)}"

    def _recover(self, trap: TrapError, played: str) -> str:
        notes = self._session.notes.values() if self._session else ()
        was_shallow = self._session is not None and not self._session.deep
        self.close()
        if isinstance(trap, OutOfStackError) and was_shallow:
            self._common.payload.deep = True
        elif isinstance(trap, OutOfMemoryError) and self._larger_allowances:
            self._allowance = self._larger_allowances.pop(0)
        elif len(self._matches) > 1:
            unshareable = any(note.unshareable for note in notes)
            self.split(1 if unshareable else -(-len(self._matches) // _PARTS))
        else:
            self._log.append(played)
            common, match, key = self._common, self._matches.start, self._trap_key()
            if key not in common.traps:
                common.traps[key] = explain_trap(
                    common.payload, common.seeds[match], self._log, trap
                )
            common.failures[match] = common.traps[key]
            return FAILED_MARK
        return self.play(played)
