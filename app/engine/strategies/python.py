from dataclasses import asdict
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field

from app import limits
from app.engine import sandbox
from app.engine.definitions.blueprint import Blueprint, Strategy
from app.engine.games.view import Role
from app.engine.kernels.compiler import Kernel
from app.engine.kernels.state import Seat, State
from app.errors import InvalidError


class Mailbox(State):
    move: int = 0


@Kernel
def step(me: Mailbox, seat: Seat, heed: bool) -> int:
    return me.move


class Python(Strategy):
    """A function `strategy(mine, theirs, memory, game)`, run by CPython inside WebAssembly."""

    kind: Literal["python"] = "python"
    source: Annotated[str, Field(min_length=1, max_length=limits.SOURCE_LENGTH.most)]

    def blueprint(self, role: Role) -> Blueprint:
        role.matrix()
        # It takes the compiler to tell, so it is asked only where the answer would spare matches.
        steady = not role.noise and role.turns is not None and not sandbox.may_draw(self.source)
        return Blueprint(
            step, Mailbox(), deterministic=steady, nanoseconds=1000, source=self.source
        )


def game_view(role: Role) -> sandbox.GameView:
    payoffs = tuple(map(tuple, role.matrix()[..., 0].tolist()))
    return sandbox.GameView(role.actions, role.their_actions, payoffs, role.noise, role.turns)


_check = lru_cache(maxsize=256)(sandbox.check)


def try_out(source: str, role: Role) -> None:
    """Refuse a program that fails in a few short trial matches."""
    if failure := _check(source, game_view(role)):
        where = f"line {failure.line}: " if failure.line else ""
        raise InvalidError(
            f"the program failed its trial: {where}{failure.cause}", fault=asdict(failure)
        )
