"""Linear decisions over a given set of vectors."""

from functools import cached_property
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from app import limits
from app.engine.games.cost_game import CostGame
from app.engine.games.referee import Referee, new_referee
from app.engine.kernels import Floats
from app.fields import ActionName, Number


class Linear(CostGame):
    """The player takes one of the vectors, and pays its dot product with the cost vector."""

    kind: Literal["linear"] = "linear"
    decisions: Annotated[
        dict[ActionName, Annotated[list[Number], Field(min_length=1)]],
        Field(min_length=1, max_length=limits.DECISIONS.most),
    ]

    @model_validator(mode="after")
    def _vectors_are_alike(self) -> Self:
        for name, vector in self.decisions.items():
            if len(vector) != self.dimension():
                raise ValueError(
                    f"{name!r} has {len(vector)} entries, but the first has {self.dimension()}"
                )
        limits.COST_CELLS.check(len(self.decisions) * self.dimension(), "decisions")
        return self

    @cached_property
    def vectors(self) -> Floats:
        return np.array(list(self.decisions.values()), np.float64)

    def decision_names(self) -> tuple[str, ...]:
        return tuple(self.decisions)

    def dimension(self) -> int:
        return len(next(iter(self.decisions.values())))

    def decision_range(self) -> tuple[float, float] | None:
        if self.cost_range is None:
            return None
        ends = self.vectors[..., None] * self.cost_range
        return float(ends.min(2).sum(1).min()), float(ends.max(2).sum(1).max())

    def sway(self) -> float:
        widths, sizes = np.ptp(self.vectors, axis=0), np.abs(self.vectors).sum(1)
        return float(min(widths.sum(), 2 * sizes.max()))

    def best(self, costs: Floats) -> str | list[int]:
        return super().best(np.einsum("dc,c->d", self.vectors, costs))

    def referee(self) -> Referee:
        return new_referee(self.dimension(), vectors=self.vectors)

    def nanoseconds(self) -> float:
        return super().nanoseconds() + self.dimension()
