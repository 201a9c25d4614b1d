"""Explains how a match ended. `turns` holds two marks for each move that it was asked for."""

from contextlib import closing, suppress
from typing import TYPE_CHECKING

from app.engine.sandbox.budgets import MEMORY_LIMIT, MIB, STEPS_SAVED
from app.engine.sandbox.guest.protocol import CAUSE_LENGTH, OFFSET, PRINTED_KEPT
from app.engine.sandbox.records import (
    Failure,
    GameView,
    OutOfMemoryError,
    OutOfStackError,
    OutOfStepsError,
    TrapError,
    storable,
)
from app.engine.sandbox.session import Payload, Session

if TYPE_CHECKING:
    from app.engine.sandbox.instance import Note

_HISTORY_KEPT = 200
_CAUSES = {
    OutOfStepsError: "step limit: the program computed for too long, perhaps in an endless loop",
    OutOfMemoryError: f"memory limit: the match needed over {MEMORY_LIMIT // MIB} MiB",
    OutOfStackError: "RecursionError: calls or data are nested too deeply",
}
_OTHER_CAUSE = "the program crashed the interpreter, or asked for a file, the clock or entropy"


def describe_failure(
    game: GameView, turns: list[str], note: "Note | None", cause: str = _OTHER_CAUSE
) -> Failure:
    def names(side: int, actions: tuple[str, ...]) -> list[str]:
        kept = turns[1:][-_HISTORY_KEPT:]
        return [storable(actions[ord(marks[side]) - OFFSET], CAUSE_LENGTH) for marks in kept]

    return Failure(
        turn=len(turns) - 1,
        cause=storable((note and note.cause) or cause, CAUSE_LENGTH),
        line=note.line if note else None,
        printed=storable(note.printed, PRINTED_KEPT) if note else "",
        mine=names(0, game.actions),
        theirs=names(1, game.their_actions),
    )


def _replay(session: Session, turns: list[str]) -> None:
    session.start()
    for played in turns:
        session.play(played)


def explain_trap(payload: Payload, seed: int, turns: list[str], trap: TrapError) -> Failure:
    """Play the match again and watch its last move, to learn the line and what was printed."""
    with closing(Session(payload, [seed], MEMORY_LIMIT)) as session, suppress(TrapError):
        session.load()
        if len(turns) == 1:
            session.trace()
            _replay(session, turns)
        else:
            _replay(session, turns[:-1])
            session.trace()
            session.play(turns[-1])
    cause = _CAUSES.get(type(trap), _OTHER_CAUSE)
    return describe_failure(payload.game, turns, session.notes.get(0), cause)


def recover_printed(payload: Payload, seed: int, turns: list[str]) -> str:
    """Play the match again, so that asking leaves no mark on the interpreter that is in use."""
    with closing(Session(payload, [seed], MEMORY_LIMIT)) as session, suppress(TrapError):
        session.load()
        _replay(session, turns)
        session.instance.command(STEPS_SAVED, "printed")
    return storable(session.notes[0].printed, PRINTED_KEPT) if 0 in session.notes else ""
