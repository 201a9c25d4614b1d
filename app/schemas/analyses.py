"""Exact analyses of automata."""

from typing import Any

from pydantic import ConfigDict

from app.engine.definitions import Reference
from app.engine.planning import Named
from app.fields import Answer, Model, Probability, Turns
from app.schemas.common import GameReference

__all__ = ["BestResponse", "BestResponseQuestion", "LongRun", "LongRunQuestion", "Named"]

_EXAMPLE: dict[str, Any] = {"game": "prisoners-dilemma", "opponent": "tit-for-tat"}


class Question(Model):
    game: GameReference
    opponent: Reference
    """An automaton, in the column seat."""
    noise: Probability = 0.0


class LongRunQuestion(Question):
    model_config = ConfigDict(json_schema_extra={"examples": [_EXAMPLE | {"player": "alternator"}]})

    player: Reference
    """An automaton, in the row seat."""


class BestResponseQuestion(Question):
    model_config = ConfigDict(json_schema_extra={"examples": [_EXAMPLE | {"turns": 200}]})

    turns: Turns = 200


class LongRun(Answer):
    payoffs: tuple[float, float]
    """The player's and the opponent's expected payoff per turn, in the limit."""
    flexible: bool
    """Whether the player's long-run mean is the same after every history."""
    least_mean: float
    greatest_mean: float
    """The player's long-run mean after the worst and after the best history."""
    classes: int
    """The recurrent classes that some history reaches."""
    state_pairs: int


class BestResponse(Answer):
    total: float
    """The most that any player can expect from the row seat."""
    upper_bound: bool
    """True if the total may be out of reach, since it takes knowing a state that is hidden."""
