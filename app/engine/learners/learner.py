"""What every learner's definition shares: its experts."""

from functools import lru_cache
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from app import limits
from app.engine.costs.path import shortest_as_experts
from app.engine.definitions import Blueprint, Expert, Reference, Strategy, resolved
from app.engine.games import SeatView, ShortestPath
from app.engine.kernels import Kernel, fields_of
from app.engine.learners.panel import Panel
from app.engine.results import BoundInputs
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

    def build_experts(self, view: SeatView) -> list[Expert]:
        given = [(each.name, each.definition) for each in map(resolved, self.experts or ())]
        experts = given or self.default_experts(view)
        if (twice := repeated(name for name, _ in experts)) is not None:
            raise InvalidError(f"two experts are named {twice!r}", "experts")
        built, words = [], 0
        for position, (name, definition) in enumerate(experts):
            with at("experts", position, "definition"):
                built.append(Expert(name, definition, definition.reacts, definition.build(view)))
            words += len(built[-1].blueprint.block)
            limits.STATE_BYTES.check(8 * words, "experts")
        return built


def assemble(
    step: Kernel,
    panel: type[Panel],
    view: SeatView,
    experts: list[Expert],
    *,
    draws: bool = True,
    **fields: Any,
) -> Blueprint:
    """A learner's blueprint, from its kernel, its own `nanoseconds` and its own fields.

    An array that is left out starts with a zero for each expert.
    """
    children, count = [expert.blueprint for expert in experts], len(experts)
    low, high = view.loss_range or (np.inf, -np.inf)
    for name, field in fields_of(panel).items():
        if field.form == "array" and name not in ("children", *fields):
            fields[name] = np.zeros(count, field.type)
    fields["weights"] += 1 / max(count, 1)
    return Blueprint.holding(
        children,
        step,
        panel,
        draws=draws,
        experts=experts,
        starts=np.cumsum([0, *(len(child.block) for child in children)]),
        low=low,
        high=high,
        **fields,
    )
