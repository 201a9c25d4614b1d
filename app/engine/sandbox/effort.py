"""How much work a program's moves take. It is counted in steps, so it is the same on any day."""

from app.engine.sandbox import budgets
from app.engine.sandbox.compiler import compile_source
from app.engine.sandbox.guest.protocol import FAILED_MARK, FIRST, OFFSET
from app.engine.sandbox.records import Failure, GameView, OutOfStackError, TrapError
from app.engine.sandbox.session import Payload, Session
from app.engine.sandbox.trials import opponents


def steps_in_a_match(source: str, game: GameView, turns: int, enough: float) -> int:
    """The most against any opponent of the trials. Counting stops once it passes `enough`."""
    compiled, most = compile_source(source), 0
    if isinstance(compiled, Failure):
        return most
    payload = Payload(compiled, game)
    for their_moves in opponents(game, turns).tolist():
        if most <= enough:
            most = max(most, _steps_against(payload, their_moves, enough))
    return most


def _steps_against(payload: Payload, their_moves: list[int], enough: float) -> int:
    """Up to the program's first failure."""
    session, steps = Session(payload, [0], budgets.MEMORY_LIMIT), 0
    try:
        session.load()
        session.start()
        steps, played = session.instance.steps_used, 2 * chr(FIRST + OFFSET)
        for theirs in their_moves:
            mine = session.play(played)
            if mine == FAILED_MARK or steps > enough:
                break
            steps, played = steps + session.instance.steps_used, mine + chr(theirs + OFFSET)
    except TrapError as trap:
        if isinstance(trap, OutOfStackError) and not payload.deep:
            payload.deep = True
            return _steps_against(payload, their_moves, enough)
    finally:
        session.close()
    return steps
