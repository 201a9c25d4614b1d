"""Every kind of strategy, as one tagged union."""

import operator
from functools import reduce
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from app.engine import costs, learners, strategies
from app.engine.definitions import Named, Strategy

KINDS: dict[str, type[Strategy]] = {
    kind.model_fields["kind"].default: kind
    for kind in (*strategies.KINDS, *learners.KINDS, *costs.KINDS)
}

if TYPE_CHECKING:
    Definition = Strategy
else:
    Definition = Annotated[reduce(operator.or_, KINDS.values()), Field(discriminator="kind")]

Named.model_rebuild()
for _kind in KINDS.values():
    _kind.model_rebuild()

__all__ = ["KINDS", "Definition", "Named"]
