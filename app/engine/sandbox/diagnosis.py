"""Explains how a match ended. `turns` holds two marks for each move that it was asked for."""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from app.engine.sandbox.budgets import INSTANCE_OVERHEAD, MEMORY_LIMIT, STEPS_SAVED
from app.engine.sandbox.guest.protocol import CAUSE_LENGTH, OFFSET, PRINTED_KEPT
from app.engine.sandbox.log import Log
from app.engine.sandbox.payload import Payload
from app.engine.sandbox.records import (
    Failure,
    GameView,
    OutOfMemoryError,
    OutOfStackError,
    OutOfStepsError,
    OverWorkLimitError,
    TrapError,
    storable,
)
from app.engine.sandbox.session import Session
from app.pacing import MIB, Holding

if TYPE_CHECKING:
    from app.engine.sandbox.instance import Note

OVER_WORK_LIMIT = "work limit: the program is too slow, and used up this match's share of it"
_HISTORY_KEPT = 200
_CAUSES = {
    OutOfStepsError: "step limit: the program computed for too long, perhaps in an endless loop",
    OutOfMemoryError: f"memory limit: the match needed over {MEMORY_LIMIT // MIB} MiB",
    OutOfStackError: "RecursionError: calls or data are nested too deeply",
}
_OTHER_CAUSE = "the program crashed the interpreter, or asked for a file, the clock or entropy"


def describe_failure(
    game: GameView, turns: Log, note: "Note | None", cause: str = _OTHER_CAUSE
) -> Failure:
    def names(side: int, actions: tuple[str, ...]) -> list[str]:
        kept = turns.between(max(1, len(turns) - _HISTORY_KEPT), len(turns))
        return [storable(actions[ord(marks[side]) - OFFSET], CAUSE_LENGTH) for marks in kept]

    return Failure(
        turn=len(turns) - 1,
        cause=storable((note and note.cause) or cause, CAUSE_LENGTH),
        line=note.line if note else None,
        printed=storable(note.printed, PRINTED_KEPT) if note else "",
        mine=names(0, game.actions),
        theirs=names(1, game.their_actions),
    )


def play_alone(payload: Payload, seed: int, play: Callable[[Session], None]) -> Session:
    """One match, until `play` returns or it traps. It begins again if the trap can be avoided."""
    before = allowance, *_ = payload.allowance(1), payload.deep, payload.is_steady
    with (
        Holding(allowance + INSTANCE_OVERHEAD),
        closing(Session(payload, [seed], allowance)) as session,
    ):
        try:
            session.load()
            play(session)
        except OutOfMemoryError:
            payload.outgrown = max(payload.outgrown, allowance)
        except OutOfStackError:
            payload.deep = True
        except TrapError:
            pass
    has_learned = (payload.allowance(1), payload.deep, payload.is_steady) != before
    return play_alone(payload, seed, play) if has_learned else session


def _replay(session: Session, turns: Log, count: int) -> None:
    session.start()
    for played in turns.between(0, count):
        session.play(played)


def explain_trap(payload: Payload, seed: int, turns: Log, trap: TrapError) -> Failure:
    """Play the match again and watch its last move, to learn the line and what was printed."""
    if isinstance(trap, OverWorkLimitError):
        # No one line is at fault, and a replay would double the cost.
        return describe_failure(payload.game, turns, None, OVER_WORK_LIMIT)

    def watch(session: Session) -> None:
        if len(turns) == 1:
            session.trace()
            _replay(session, turns, 1)
        else:
            _replay(session, turns, len(turns) - 1)
            session.trace()
            session.play(*turns.between(len(turns) - 1, len(turns)))

    note = play_alone(payload, seed, watch).notes.get(0)
    return describe_failure(payload.game, turns, note, _CAUSES.get(type(trap), _OTHER_CAUSE))


def recover_printed(payload: Payload, seed: int, turns: Log) -> str:
    """Play the match again, so that asking leaves no mark on the interpreter that is in use."""

    def ask(session: Session) -> None:
        _replay(session, turns, len(turns))
        session.instance.command(STEPS_SAVED, "printed")

    note = play_alone(payload, seed, ask).notes.get(0)
    return storable(note.printed, PRINTED_KEPT) if note else ""
