"""What every kind of strategy is: a definition that builds a blueprint for a seat."""

import inspect
from abc import abstractmethod
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, get_args

from pydantic import ConfigDict, Tag, model_validator

from app import limits
from app.engine.definitions.blueprint import Blueprint
from app.engine.games import SeatView
from app.errors import InvalidError
from app.fields import Model, Name, text_or

Place = tuple[str | int, ...]


def _describe(schema: dict[str, Any], kind: type["Strategy"]) -> None:
    schema["description"] = kind.about()


class Strategy(Model):
    model_config = ConfigDict(json_schema_extra=_describe)

    if TYPE_CHECKING:
        kind: str

    reveals_costs: ClassVar[bool] = False
    """True of the opponents in a cost game."""
    takes_paths: ClassVar[bool] = False
    """True if on a graph its step returns a path's address, as the referee expects."""
    reacts: ClassVar[bool] = True
    """False if its play never depends on the other seat's."""

    @abstractmethod
    def blueprint(self, view: SeatView) -> Blueprint:
        """Check that the strategy fits the seat, and prepare it. Kernels check nothing."""

    @classmethod
    def about(cls) -> str:
        """What users read of a kind: its docstring, without the example for programmers."""
        return inspect.cleandoc(cls.__doc__ or "").partition("\n\n>>>")[0]

    def children(self) -> Iterator[tuple[Place, "str | Named"]]:
        """What it holds in its fields of the type `Reference`, or in lists of them."""
        for field in _child_fields(type(self)):
            if isinstance(held := getattr(self, field), list):
                yield from (((field, index), child) for index, child in enumerate(held))
            elif held is not None:
                yield (field,), held

    def with_children(self, replace: Callable[[Place, "str | Named"], "Named"]) -> Self:
        fields: dict[Any, Any] = {}
        for place, child in self.children():
            if place[1:]:
                fields.setdefault(place[0], []).append(replace(place, child))
            else:
                fields[place[0]] = replace(place, child)
        return self.model_copy(update=fields) if fields else self

    def walk(self, place: Place = ()) -> Iterator[tuple[Place, "Strategy"]]:
        """Itself and its children at any depth."""
        yield place, self
        for within, child in self.children():
            yield from resolved(child).definition.walk((*place, *within, "definition"))

    def check_alone(self) -> None:
        """Refuse what could fit no game, for a strategy that is stored without one."""

    def most_turns(self) -> int | None:
        """The turns that it can play, if it ever runs out."""
        return None

    def build(self, view: SeatView) -> Blueprint:
        built = view.built
        built.strategies += 1
        limits.STRATEGIES.check(built.strategies)
        if id(self) not in built.blueprints:
            self._check_seat(view)
            new = self.blueprint(view)
            built.bytes += new.block.nbytes + new.state.shared_bytes()
            limits.ROSTER_BYTES.check(built.bytes)
            # Holding the definition keeps its identity from being reused.
            built.blueprints[id(self)] = self, new
        blueprint: Blueprint = built.blueprints[id(self)][1]
        return blueprint

    def _check_seat(self, view: SeatView) -> None:
        if self.reveals_costs and not view.reveals_costs:
            raise InvalidError("it reveals costs, so it belongs in a cost game's `opponents`")
        if view.reveals_costs and not self.reveals_costs:
            raise InvalidError("an opponent in a cost game reveals costs, as `cost_table` does")
        if not (view.actions or self.reveals_costs or self.takes_paths):
            raise InvalidError("on a graph a player is a learner, or of the kind 'path'")


if TYPE_CHECKING:
    Definition = Strategy


class Named(Model):
    name: Name
    # Some kinds hold this class, so their union is made later, in `planning/kinds.py`.
    definition: "Definition"

    @cached_property
    def depth(self) -> int:
        """The levels of children below it that are given inline."""
        children = (child for _, child in self.definition.children() if isinstance(child, Named))
        return max((1 + child.depth for child in children), default=0)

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


def resolved(reference: str | Named) -> Named:
    assert isinstance(reference, Named), "names are resolved before a strategy is used"
    return reference


def _mentions_named(hint: Any) -> bool:
    return hint is Named or any(map(_mentions_named, get_args(hint)))


@cache
def _child_fields(kind: type[Strategy]) -> list[str]:
    return [name for name, field in kind.model_fields.items() if _mentions_named(field.annotation)]
