"""Everything that decides a tournament's result."""

from typing import Annotated

from pydantic import Field

from app import limits
from app.engine.games import GameDefinition
from app.engine.planning.kinds import Named
from app.fields import WHOLE, ActionName, Model, Name, Probability, Turns

# Raised by any change that makes a setup play differently. The recorded playthroughs notice one.
ENGINE_VERSION = 2

Seed = Annotated[int, Field(ge=0, lt=2**63), WHOLE]
NamePair = Annotated[list[Name], Field(min_length=2, max_length=2)]


class Conditions(Model):
    turns: Turns | None = None
    """Left out, it is 200, or the length of the cost tables. With `prob_end` it is a cap."""
    repetitions: Annotated[int, Field(ge=1, le=limits.REPETITIONS.most), WHOLE] = 10
    noise: Probability = 0.0
    """The chance that an action is replaced by another, chosen uniformly."""
    prob_end: Probability | None = None
    """The chance that a match ends after each turn. A repetition's matches share one length."""
    failure_action: ActionName | None = None
    """What a program plays for the rest of a match once it fails. Left out, it ranks last."""


class Setup(Conditions):
    game: GameDefinition
    players: list[Named]
    opponents: list[Named] | None = None
    edges: list[NamePair] | None = None
    newcomers: list[Name] | None = None
    """Play only the pairings that these players are in."""
    regret: bool = True
    seed: Seed
