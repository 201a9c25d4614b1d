"""Everything that decides a tournament's result."""

import secrets
from typing import Annotated

from pydantic import Field

from app.engine.games import GameDefinition
from app.engine.planning.conditions import Conditions
from app.engine.planning.kinds import Named
from app.fields import WHOLE, ActionName, Model, Name

# Raised by any change that makes a setup play differently. The recorded playthroughs notice one.
ENGINE_VERSION = 2

Seed = Annotated[int, Field(ge=0, lt=2**63), WHOLE]
_ON_FAILURE = "What a program plays for the rest of a match once it fails. Left out, it ranks last."
FailureAction = Annotated[ActionName | None, Field(description=_ON_FAILURE)]
NamePair = Annotated[list[Name], Field(min_length=2, max_length=2)]


class WorkLimit(Model):
    """An entrant may spend so much on each turn so far, and on `least_turns` from the start."""

    nanoseconds_a_turn: float
    least_turns: int
    expected_nanoseconds: float | None = None
    """If it takes far longer over a turn than this, play stops with `SlowEntrantError`."""


class Setup(Conditions):
    game: GameDefinition
    players: list[Named]
    opponents: list[Named] | None = None
    edges: list[NamePair] | None = None
    newcomers: list[Name] | None = None
    """Play only the pairings that these players are in."""
    failure_action: FailureAction = None
    work_limits: dict[str, WorkLimit] = Field(default_factory=dict)
    """By name. An entrant's programs share its limit equally, and fail when they pass it."""
    regret: bool = True
    seed: Seed


def seed_or_drawn(seed: int | None = None) -> int:
    # Below 2⁵³, so that JavaScript reads it exactly.
    return secrets.randbits(53) if seed is None else seed
