from dataclasses import asdict
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field

from app import limits
from app.engine import sandbox
from app.engine.definitions import Blueprint, Strategy
from app.engine.games import SeatView
from app.engine.kernels import Kernel, Seat, State
from app.errors import InvalidError

# A move of a simple program, in play and in a trial, where few matches share each call.
LEAST_NANOSECONDS, LEAST_IN_A_TRIAL = 1000, 4000


class Mailbox(State):
    move: int = 0


@Kernel
def step(me: Mailbox, seat: Seat, learn: bool) -> int:
    return me.move


class Python(Strategy):
    """A function `strategy(mine, theirs, memory, game)`, run by CPython inside WebAssembly."""

    kind: Literal["python"] = "python"
    source: Annotated[str, Field(min_length=1, max_length=limits.SOURCE_LENGTH.most)]

    def blueprint(self, view: SeatView) -> Blueprint:
        view.matrix()
        return Blueprint(
            step, Mailbox(), draws=False, nanoseconds=LEAST_NANOSECONDS, source=self.source
        )


def game_view(view: SeatView) -> sandbox.GameView:
    payoffs = tuple(map(tuple, view.matrix()[..., 0].tolist()))
    return sandbox.GameView(view.actions, view.their_actions, payoffs, view.noise, view.turns)


_check = lru_cache(maxsize=256)(sandbox.check)


def try_out(source: str, view: SeatView) -> sandbox.Trial:
    """Refuse a program that fails in a few short trial matches."""
    trial = _check(source, game_view(view))
    if failure := trial.failure:
        where = f"line {failure.line}: " if failure.line else ""
        raise InvalidError(
            f"the program failed its trial: {where}{failure.cause}", fault=asdict(failure)
        )
    return trial
