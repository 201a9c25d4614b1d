"""Exact analyses of automata."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from app.engine.definitions import Reference
from app.engine.planning import KINDS
from app.engine.strategies.tabular import Tabular
from app.errors import InvalidError
from app.fields import Model, Probability, Turns
from app.schemas.common import GameReference, example

_EXAMPLE = {"game": "prisoners-dilemma", "opponent": "tit-for-tat"}


def must_be_an_automaton(name: str, kind: str) -> None:
    if not issubclass(KINDS[kind], Tabular):
        automata = sorted(each for each, model in KINDS.items() if issubclass(model, Tabular))
        raise InvalidError(
            f"{name!r} is of the kind {kind!r}, which is no automaton: "
            "play it in a tournament instead. "
            f"The kinds that can be analysed are {', '.join(automata)}"
        )


def _refuse_other_kinds(given: Any) -> Any:
    """Before it is validated, which is slow for a learner with many experts."""
    match given:
        case {"name": str(name), "definition": {"kind": str(kind)}} if kind in KINDS:
            must_be_an_automaton(name, kind)
    return given


Automaton = Annotated[Reference, BeforeValidator(_refuse_other_kinds)]


class Question(Model):
    game: GameReference
    opponent: Automaton
    """An automaton, in the column seat."""
    noise: Probability = 0.0


class LongRunQuestion(Question):
    model_config = example(**_EXAMPLE, player="alternator")

    player: Automaton
    """An automaton, in the row seat."""


class BestResponseQuestion(Question):
    model_config = example(**_EXAMPLE, turns=200)

    turns: Turns = 200
