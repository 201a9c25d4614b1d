"""The check that a submission gets at once."""

import numpy as np

from app.engine.sandbox.guest.protocol import FIRST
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
    # Most faults show against anyone, and a runaway is dear to stop, so one match goes first.
    return _try(source, game, opponents, range(1)) or _try(
        source, game, opponents, range(1, len(opponents))
    )


def _try(source: str, game: GameView, opponents: np.ndarray, trials: range) -> Failure | None:
    with Program(source, game, seeds=trials) as program:
        mine = theirs = np.full(len(trials), FIRST, np.int64)
        for their_moves in opponents[trials].T:
            mine, theirs = program.moves(mine, theirs), their_moves
            if program.failures:
                return program.failures[min(program.failures)]
    return None
