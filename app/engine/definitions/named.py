"""A strategy with its name: the form in which entrants and experts are given."""

from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import Tag, model_validator

from app import limits
from app.fields import Model, Name, text_or

if TYPE_CHECKING:
    from app.engine.planning.kinds import Definition


class Named(Model):
    name: Name
    # Learners hold experts and are definitions themselves: `kinds` closes the circle.
    definition: "Definition"

    @cached_property
    def depth(self) -> int:
        """The levels of experts below it that are given inline."""
        experts = getattr(self.definition, "experts", None) or ()
        return max((1 + each.depth for each in experts if isinstance(each, Named)), default=0)

    @model_validator(mode="before")
    @classmethod
    def _is_not_a_bare_definition(cls, given: Any) -> Any:
        if isinstance(given, dict) and "kind" in given and "definition" not in given:
            raise ValueError('give a strategy inline as {"name": …, "definition": {"kind": …}}')
        return given

    @model_validator(mode="after")
    def _is_shallow(self) -> Self:
        limits.NESTING.check(self.depth)
        return self


Reference = Annotated[
    Annotated[Name, Tag("<name>")] | Annotated[Named, Tag("<other>")],
    text_or(dict | Named, "a strategy's name, or an object with a name and a definition"),
]
