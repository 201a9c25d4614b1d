"""Every kind of strategy, as one tagged union."""

import operator
from functools import reduce
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from app.engine import costs, learners, strategies
from app.engine.definitions.blueprint import Strategy
from app.engine.definitions.named import Named

KINDS: dict[str, type[Strategy]] = {
    kind.model_fields["kind"].default: kind
    for kind in (*strategies.KINDS, *learners.KINDS, *costs.KINDS)
}

if TYPE_CHECKING:
    Definition = Strategy
else:
    Definition = Annotated[reduce(operator.or_, KINDS.values()), Field(discriminator="kind")]

Named.model_rebuild()
for _learner in learners.KINDS:
    _learner.model_rebuild()

__all__ = ["KINDS", "Definition", "Named"]
