"""The check that a submission gets at once, which also measures what it costs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.engine.sandbox.budgets import NANOSECONDS_A_STEP
from app.engine.sandbox.guest.protocol import FIRST, IDLE
from app.engine.sandbox.payload import Payload
from app.engine.sandbox.program import Program
from app.engine.sandbox.records import Failure, GameView

_TURNS = 30
_CONSTANT_OPPONENTS = 3


def opponents(game: GameView, turns: int) -> NDArray[np.int64]:
    """The moves of constant, cycling and random opponents, a row for each."""
    choices = len(game.their_actions)
    return np.array(
        [
            *(np.full(turns, action) for action in range(min(choices, _CONSTANT_OPPONENTS))),
            np.arange(turns) % choices,
            np.random.RandomState(0).randint(choices, size=turns),
        ],
        np.int64,
    )


@dataclass(frozen=True)
class Trial:
    failure: Failure | None
    nanoseconds_to_start: float
    nanoseconds_a_move: float
    bytes: int
    """Of an interpreter that plays one match."""


def check(source: str, game: GameView) -> Trial:
    """A short match against each of the opponents, up to the first failure."""
    payload, moves = Payload(source, game), opponents(game, min(game.turns or _TURNS, _TURNS))
    return Trial(
        failure=_first_failure(payload, moves),
        nanoseconds_to_start=NANOSECONDS_A_STEP * payload.steps_to_start / len(moves),
        nanoseconds_a_move=NANOSECONDS_A_STEP * payload.steps_to_move / moves.size,
        bytes=payload.interpreter_bytes(1),
    )


def _first_failure(payload: Payload, moves: NDArray[np.int64]) -> Failure | None:
    with Program(payload, seeds=range(len(moves))) as program:
        # Most faults show against anyone, and a runaway is dear to stop, so one match goes first.
        first = np.arange(len(moves)) == 0
        for playing in (first, ~first):
            mine = theirs = np.full(len(moves), FIRST, np.int64)
            for their_moves in moves.T:
                mine, theirs = program.moves(np.where(playing, mine, IDLE), theirs), their_moves
                if program.failures:
                    return program.failures[min(program.failures)]
    return None
