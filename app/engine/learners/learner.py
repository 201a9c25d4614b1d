"""What every learner's definition shares: its experts."""

from functools import lru_cache
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from app import limits
from app.engine.costs.path import shortest_as_experts
from app.engine.definitions.blueprint import Blueprint, Expert, Strategy
from app.engine.definitions.named import Reference
from app.engine.games.shortest_path import ShortestPath
from app.engine.games.view import SeatView
from app.engine.kernels.compiler import Kernel
from app.engine.kernels.structs import join
from app.engine.learners.panel import Panel
from app.engine.results.bounds import BoundInputs
from app.engine.strategies.constant import Constant
from app.errors import InvalidError, at
from app.fields import WHOLE, repeated


@lru_cache(limits.DECISIONS.most)
def _always(action: str) -> Constant:
    """The same object for every learner, so that it is built once."""
    return Constant(play=action)


class Learner(Strategy):
    takes_paths: ClassVar[bool] = True

    experts: (
        Annotated[list[Reference], Field(min_length=1, max_length=limits.EXPERTS.most)] | None
    ) = None
    """Strategies by name or inline. Left out, they are the game's own actions."""
    k: Annotated[int, Field(ge=1, le=1000), WHOLE] | None = None
    """On a graph without `experts`, they are the k shortest paths. Left out, k is 8, but the
    leaders choose among all paths."""

    def regret_bound(self, view: SeatView, inputs: BoundInputs, oblivious: bool) -> float | None:
        """In a cost game, what is proven of the expected external regret, summed over matches.

        `oblivious` says that the experts' losses do not depend on what the learner chose.
        """
        return None

    def expert_count(self, view: SeatView) -> int:
        return len(self.experts or view.actions or self.default_experts(view))

    def default_experts(self, view: SeatView) -> list[tuple[str, Strategy]]:
        if isinstance(view.game, ShortestPath):
            with at("k"):
                return shortest_as_experts(view.game, self.k or 8)
        return [(action, _always(action)) for action in view.actions]

    def advisors(self, view: SeatView) -> tuple[Expert, ...]:
        experts = [] if self.experts else self.default_experts(view)
        for expert in self.experts or ():
            assert not isinstance(expert, str), "names are resolved before a strategy is built"
            experts.append((expert.name, expert.definition))
        if (twice := repeated(name for name, _ in experts)) is not None:
            raise InvalidError(f"two experts are named {twice!r}", "experts")
        advisors, words = [], 0
        for position, (name, definition) in enumerate(experts):
            with at("experts", position, "definition"):
                advisors.append(Expert(name, definition, definition.build(view)))
            words += len(advisors[-1].blueprint.block)
            limits.STATE_BYTES.check(8 * words, "experts")
        return tuple(advisors)


def assemble(
    step: Kernel,
    panel: type[Panel],
    view: SeatView,
    advisors: tuple[Expert, ...],
    *,
    nanoseconds: float,
    deterministic: bool = False,
    **fields: Any,
) -> Blueprint:
    """A learner's blueprint, from its kernel, its cost without the experts' and its own fields."""
    experts = [expert.blueprint for expert in advisors]
    starts = np.cumsum([0, *(len(expert.block) for expert in experts)])
    low, high = view.loss_range or (np.inf, -np.inf)
    count = len(experts)
    state = panel(
        experts=join([expert.block for expert in experts]),
        starts=starts,
        advice=np.zeros(count, np.int64),
        weights=np.full(count, 1 / max(count, 1)),
        low=low,
        high=high,
        losses=np.zeros(count),
        totals=np.zeros(count),
        turns_followed=np.zeros(count),
        loss_followed=np.zeros(count),
        **fields,
    )
    return Blueprint(
        step,
        state,
        deterministic=deterministic and all(expert.deterministic for expert in experts),
        nanoseconds=nanoseconds + sum(1 + expert.nanoseconds for expert in experts),
        experts=advisors,
    )
