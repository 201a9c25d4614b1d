"""How much work a program's moves take. It is counted in steps, so it is the same on any day."""

from contextlib import closing, suppress

import numpy as np

from app.engine.sandbox import budgets
from app.engine.sandbox.compiler import compile_source
from app.engine.sandbox.guest.protocol import FAILED_MARK, FIRST, OFFSET
from app.engine.sandbox.records import Failure, GameView, TrapError
from app.engine.sandbox.session import Entry, Session


def steps_in_a_match(source: str, game: GameView, turns: int, enough: float) -> int:
    """Against a random opponent, up to the program's first failure or until it passes `enough`."""
    compiled, steps = compile_source(source), 0
    if isinstance(compiled, Failure):
        return steps
    their_moves = np.random.RandomState(0).randint(len(game.their_actions), size=turns).tolist()
    session = Session(Entry(compiled, game), [0], budgets.MEMORY_LIMIT)
    with closing(session), suppress(TrapError):
        session.load()
        session.start()
        steps, played = session.instance.steps_used, 2 * chr(FIRST + OFFSET)
        for theirs in their_moves:
            mine = session.play(played)
            if mine == FAILED_MARK or steps > enough:
                break
            steps, played = steps + session.instance.steps_used, mine + chr(theirs + OFFSET)
    return steps
