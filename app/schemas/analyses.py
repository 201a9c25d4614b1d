"""Exact analyses of automata."""

from app.engine.definitions import Reference
from app.fields import Model, Probability, Turns
from app.schemas.common import GameReference, example

_EXAMPLE = {"game": "prisoners-dilemma", "opponent": "tit-for-tat"}


class Question(Model):
    game: GameReference
    opponent: Reference
    """An automaton, in the column seat."""
    noise: Probability = 0.0


class LongRunQuestion(Question):
    model_config = example(**_EXAMPLE, player="alternator")

    player: Reference
    """An automaton, in the row seat."""


class BestResponseQuestion(Question):
    model_config = example(**_EXAMPLE, turns=200)

    turns: Turns = 200
