"""One seat of a tournament, and everyone who takes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.engine.definitions import Blueprint, Expert
from app.engine.games import SeatView
from app.engine.kernels import Block, Floats, Ints, join
from app.engine.planning.kinds import Named
from app.engine.planning.luck import NOBODY, Identity
from app.errors import InvalidError, at
from app.pacing import Holding, pause


@dataclass(frozen=True)
class Entrant:
    named: Named
    place: tuple[str, int]
    """Where the request lists it."""


class Side:
    """The entrants by their numbers, and after them the experts that play alone."""

    def __init__(
        self, view: SeatView, entrants: Sequence[Entrant], seated: range, share_luck: bool = False
    ) -> None:
        self.view = view
        self.blueprints: dict[int, Blueprint] = {}
        with Holding() as tables:
            for number in seated:
                self.blueprints[number] = _build(entrants[number], view)
                tables.resize(view.built.bytes)
        names = (entrant.named.name for entrant in entrants)
        self.identities = [Identity(name, NOBODY if share_luck else name) for name in names]
        self._stand_ins: dict[tuple[str, str], int] = {}
        self._fingerprints: dict[Blueprint, str] = {}

    def __len__(self) -> int:
        return len(self.identities)

    def stand_in(self, learner: int, expert: Expert) -> int:
        """The number under which an expert plays alone, for all its learners with the same luck."""
        if expert.blueprint not in self._fingerprints:
            self._fingerprints[expert.blueprint] = expert.definition.fingerprint
        luck = self.identities[learner].luck
        which = luck, self._fingerprints[expert.blueprint]
        if which not in self._stand_ins:
            self._stand_ins[which] = len(self)
            self.blueprints[len(self)] = expert.blueprint
            self.identities.append(Identity(luck, luck))
        return self._stand_ins[which]

    def _each(self, read: Callable[[Blueprint], Any], dtype: type) -> NDArray[Any]:
        values: NDArray[Any] = np.zeros(len(self), dtype)
        values[list(self.blueprints)] = [read(blueprint) for blueprint in self.blueprints.values()]
        return values

    @cached_property
    def words(self) -> Ints:
        return self._each(lambda blueprint: len(blueprint.block), np.int64)

    @cached_property
    def expert_counts(self) -> Ints:
        return self._each(lambda blueprint: len(blueprint.experts), np.int64)

    @cached_property
    def has_programs(self) -> NDArray[np.bool_]:
        return self.program_counts > 0

    @cached_property
    def program_counts(self) -> Ints:
        return self._each(lambda blueprint: len(blueprint.programs), np.int64)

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
    def pool(self) -> tuple[Block, Ints]:
        """Every blueprint's block end to end, and where each number's begins."""
        distinct = dict.fromkeys(self.blueprints.values())
        blocks = [blueprint.linked() for blueprint in distinct]
        starts = dict(zip(distinct, np.cumsum([0, *map(len, blocks)]), strict=False))
        return join(blocks), self._each(starts.__getitem__, np.int64)


def _build(entrant: Entrant, view: SeatView) -> Blueprint:
    pause()
    with at(*entrant.place, "definition"):
        try:
            return entrant.named.definition.build(view)
        except InvalidError as error:
            error.cause = f"{entrant.named.name!r} cannot play: {error.cause}"
            raise
