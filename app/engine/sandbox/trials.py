"""The check that a submission gets at once."""

import numpy as np

from app.engine.sandbox.guest.protocol import FIRST, IDLE
from app.engine.sandbox.program import Program
from app.engine.sandbox.records import Failure, GameView

_TURNS = 30
_CONSTANT_OPPONENTS = 3


def check(source: str, game: GameView) -> Failure | None:
    """The first failure in short matches against constant, cycling and random opponents."""
    turns, choices = min(game.turns or _TURNS, _TURNS), len(game.their_actions)
    opponents = np.array(
        [
            *(np.full(turns, action) for action in range(min(choices, _CONSTANT_OPPONENTS))),
            np.arange(turns) % choices,
            np.random.RandomState(0).randint(choices, size=turns),
        ],
        np.int64,
    )
    with Program(source, game, seeds=range(len(opponents))) as program:
        # Most faults show against anyone, and a runaway is dear to stop, so one match goes first.
        first = np.arange(len(opponents)) == 0
        for playing in (first, ~first):
            mine = theirs = np.full(len(opponents), FIRST, np.int64)
            for their_moves in opponents.T:
                mine, theirs = program.moves(np.where(playing, mine, IDLE), theirs), their_moves
                if program.failures:
                    return program.failures[min(program.failures)]
    return None
