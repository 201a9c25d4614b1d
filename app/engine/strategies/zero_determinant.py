from itertools import product
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, Tag, model_validator

from app.engine.games import SeatView
from app.engine.kernels import Floats
from app.engine.strategies.memory_one import four_outcomes, four_vector_rules
from app.engine.strategies.tabular import StateTable, Tabular
from app.errors import InvalidError
from app.fields import Choice, Number, Positive, Probability, text_or

ROUNDING = 1e-12
REPEAT = np.array([1.0, 1.0, 0.0, 0.0])


class ZeroDeterminant(Tabular):
    """Ties the long-run scores together: theirs − baseline = slope × (its own − baseline).

    The lowest baseline extorts, the highest is generous, and a slope of 0 equalises: it sets the
    opponent's score to the baseline. Press and Dyson, "Iterated Prisoner's Dilemma Contains
    Strategies That Dominate Any Evolutionary Opponent" (2012). The defaults give their example.
    """

    kind: Literal["zero_determinant"] = "zero_determinant"
    slope: Annotated[Number, Field(ge=-1, lt=1)] = 1 / 3
    """One over the extortion factor."""
    baseline: Annotated[
        Annotated[Literal["lowest", "middle", "highest"], Tag("<name>")]
        | Annotated[Number, Tag("<other>")],
        text_or(int | float, "a payoff, or 'lowest', 'middle' or 'highest'"),
    ] = "lowest"
    """A payoff, or a place in the feasible range. In a Prisoner's Dilemma that runs from P to R."""
    phi: Positive | None = None
    """How fast the relation takes hold, per unit of payoff."""
    strength: Annotated[Probability, Field(gt=0)] | None = None
    """`phi` as a share of its largest feasible value. With neither given, it is 0.5."""
    start: Choice | None = None
    """The first action. Left out, it is the cooperative one, or else the game's first."""

    @model_validator(mode="after")
    def _has_one_pace(self) -> Self:
        if self.phi is not None and self.strength is not None:
            raise InvalidError("give `phi` or `strength`, not both")
        return self

    def state_table(self, view: SeatView) -> StateTable:
        outcomes = four_outcomes(view)
        mine, theirs = np.array([view.matrix()[outcome] for outcome in outcomes]).T
        pulls = self._pulls(mine, theirs)
        strongest = float(np.abs(pulls).max())
        share = self.phi * strongest if self.phi else self.strength or 0.5
        if share > 1 + ROUNDING:
            raise InvalidError(
                f"with this slope and baseline it is at most {1 / strongest:.14g}", "phi"
            )
        share = 1.0 if share > 1 - ROUNDING else share
        vector = REPEAT + share * (pulls / strongest)
        return four_vector_rules(view, self.start, outcomes, vector.tolist())

    def _pulls(self, mine: Floats, theirs: Floats) -> Floats:
        """How far each outcome moves the chance of C away from repeating, per unit of phi.

        The relation holds at an outcome when the baseline is that outcome's mark. So a baseline
        is feasible when it separates the marks after its own C from those after its own D.
        """
        marks = mine + (theirs - mine) / (1 - self.slope)
        slack = ROUNDING * max(np.abs(mine).max(), np.abs(theirs).max())
        sign = 1 if marks[:2].sum() >= marks[2:].sum() else -1
        below, above = (marks[2:], marks[:2])[::sign]
        low, high = below.max(), above.min()
        if low > high + slack or np.ptp(marks) <= slack:
            raise InvalidError(f"no baseline is feasible: {_slopes(mine, theirs)}", "slope")
        if isinstance(self.baseline, str):
            baseline = {"lowest": low, "middle": (low + high) / 2, "highest": high}[self.baseline]
        elif low - slack <= self.baseline <= high + slack:
            baseline = self.baseline
        else:
            raise InvalidError(
                f"with this slope it must be from {low:.14g} to {high:.14g}", "baseline"
            )
        # An exact zero keeps a sure reply sure, which decides what is recurrent.
        gaps = np.where(np.abs(baseline - marks) <= slack, 0.0, baseline - marks)
        pulls: Floats = sign * (1 - self.slope) * gaps
        if not pulls.any():
            raise InvalidError("the payoffs differ too little to enforce anything")
        return pulls


def _slopes(mine: Floats, theirs: Floats) -> str:
    ranges = []
    for sign in (1, -1):
        low, high = -1.0, 1.0
        for after_c, after_d in product((0, 1), (2, 3)):
            gain, cost = (sign * (side[after_d] - side[after_c]) for side in (mine, theirs))
            # Feasible slopes have cost ≤ slope × gain.
            if gain > 0:
                low = max(low, cost / gain)
            elif gain < 0:
                high = min(high, cost / gain)
            elif cost > 0:
                low = np.inf
        if low < high:
            ranges.append(f"from {low + 0:.14g} to {high + 0:.14g}")
    if not ranges:
        return "this game has no range of zero-determinant strategies for this seat"
    return f"in this game the slope must be {' or '.join(ranges)}"
