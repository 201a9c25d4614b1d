"""How much work a program's moves take. It is counted in steps, so it is the same on any day."""

from app.engine.sandbox.diagnosis import alone
from app.engine.sandbox.guest.protocol import FAILED_MARK, FIRST, OFFSET
from app.engine.sandbox.payload import Payload
from app.engine.sandbox.records import GameView, OutOfStackError, TrapError
from app.engine.sandbox.trials import opponents


def steps_in_a_match(source: str, game: GameView, turns: int, enough: float) -> int:
    """The most against any opponent of the trials. Counting stops once it passes `enough`."""
    payload, most = Payload(source, game), 0
    for their_moves in opponents(game, turns):
        if most <= enough and not payload.refusal:
            most = max(most, _steps_against(payload, their_moves.tolist(), enough))
    return most


def _steps_against(payload: Payload, their_moves: list[int], enough: float) -> int:
    """Up to the program's first failure."""
    try:
        with alone(payload, 0) as session:
            session.load()
            session.start()
            played = 2 * chr(FIRST + OFFSET)
            for theirs in their_moves:
                if session.steps_spent > enough or (mine := session.play(played)) == FAILED_MARK:
                    break
                played = mine + chr(theirs + OFFSET)
    except TrapError as trap:
        if isinstance(trap, OutOfStackError) and not payload.deep:
            payload.deep = True
            return _steps_against(payload, their_moves, enough)
    return session.steps_spent
