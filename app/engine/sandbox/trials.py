"""The check that a submission gets at once."""

import numpy as np
from numpy.typing import NDArray

from app.engine.sandbox.guest.protocol import FIRST, IDLE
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


def check(source: str, game: GameView) -> Failure | None:
    """The first failure in a short match against each of the opponents."""
    moves = opponents(game, min(game.turns or _TURNS, _TURNS))
    with Program(source, game, seeds=range(len(moves))) as program:
        # Most faults show against anyone, and a runaway is dear to stop, so one match goes first.
        first = np.arange(len(moves)) == 0
        for playing in (first, ~first):
            mine = theirs = np.full(len(moves), FIRST, np.int64)
            for their_moves in moves.T:
                mine, theirs = program.moves(np.where(playing, mine, IDLE), theirs), their_moves
                if program.failures:
                    return program.failures[min(program.failures)]
    return None
