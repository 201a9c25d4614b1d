"""The experts problem: pick one of n, then learn what each would have cost."""

from typing import Annotated, Literal

from pydantic import Field

from app import limits
from app.engine.games.cost_game import CostGame
from app.engine.games.referee import Referee, new_referee
from app.fields import DISTINCT, ActionName


class ExpertCosts(CostGame):
    """The player takes one action, and pays that action's entry of the cost vector."""

    kind: Literal["expert_costs"] = "expert_costs"
    actions: Annotated[
        list[ActionName], Field(min_length=1, max_length=limits.DECISIONS.most), DISTINCT
    ]

    def decision_names(self) -> tuple[str, ...]:
        return tuple(self.actions)

    def dimension(self) -> int:
        return len(self.actions)

    def decision_range(self) -> tuple[float, float] | None:
        return (self.cost_range[0], self.cost_range[1]) if self.cost_range else None

    def referee(self) -> Referee:
        return new_referee(self.dimension())
