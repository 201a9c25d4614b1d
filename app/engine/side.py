"""One seat of a tournament, and everyone who takes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.engine.blueprint import Advisor, Blueprint
from app.engine.kinds import Named
from app.engine.randomness import key_of
from app.engine.role import Role
from app.engine.structs import Floats, Ints
from app.errors import InvalidError, at


@dataclass(frozen=True)
class Entrant:
    named: Named
    place: tuple[str, int]
    """Where the request lists it."""


class Side:
    """The entrants by their numbers, and after them the experts that play alone."""

    def __init__(self, role: Role, entrants: Sequence[Entrant], seated: range) -> None:
        self.role = role
        self.blueprints = {number: _build(entrants[number], role) for number in seated}
        # A label keys the randomness, so a match does not depend on who else has entered.
        self._labels = [entrant.named.name for entrant in entrants]
        self._stand_ins: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._labels)

    def stand_in(self, advisor: Advisor) -> int:
        """The number under which an expert plays alone, whichever learners share it."""
        label = advisor.definition.fingerprint
        if label not in self._stand_ins:
            self._stand_ins[label] = len(self)
            self.blueprints[len(self)] = advisor.blueprint
            self._labels.append(label)
        return self._stand_ins[label]

    def _each(self, read: Callable[[Blueprint], Any], dtype: type) -> NDArray[Any]:
        values: NDArray[Any] = np.zeros(len(self), dtype)
        values[list(self.blueprints)] = [read(blueprint) for blueprint in self.blueprints.values()]
        return values

    @cached_property
    def keys(self) -> Ints:
        return np.array([key_of(label) for label in self._labels], np.int64)

    @cached_property
    def words(self) -> Ints:
        return self._each(lambda blueprint: len(blueprint.block), np.int64)

    @cached_property
    def expert_counts(self) -> Ints:
        return self._each(lambda blueprint: len(blueprint.experts), np.int64)

    @cached_property
    def has_programs(self) -> NDArray[np.bool_]:
        return self._each(lambda blueprint: bool(blueprint.programs), np.bool_)

    @cached_property
    def deterministic(self) -> NDArray[np.bool_]:
        return self._each(lambda blueprint: blueprint.deterministic, np.bool_)

    @cached_property
    def watches(self) -> NDArray[np.bool_]:
        return self._each(lambda blueprint: blueprint.watches, np.bool_)

    @cached_property
    def nanoseconds(self) -> Floats:
        return self._each(lambda blueprint: blueprint.nanoseconds, np.float64)

    @cached_property
    def pool(self) -> tuple[Ints, Ints]:
        """Every blueprint's block end to end, and where each number's begins."""
        distinct = dict.fromkeys(self.blueprints.values())
        blocks = [blueprint.linked() for blueprint in distinct]
        starts = dict(zip(distinct, np.cumsum([0, *map(len, blocks)]), strict=False))
        return np.concatenate(blocks), self._each(starts.__getitem__, np.int64)


def _build(entrant: Entrant, role: Role) -> Blueprint:
    with at(*entrant.place, "definition"):
        try:
            return entrant.named.definition.build(role)
        except InvalidError as error:
            error.cause = f"{entrant.named.name!r} cannot play: {error.cause}"
            raise
