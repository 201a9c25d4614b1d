from functools import lru_cache
from typing import ClassVar, Literal

import numpy as np

from app.engine.games import SeatView
from app.engine.kernels import Floats
from app.engine.strategies.tabular import Lottery, StateTable, Tabular, chances

# The solver is unsteady on payoffs of very different sizes, so those far from the value are
# clipped. How far is best varies, and what each answer secures is easy to check.
CLIPS = (1e12, 1e9, 1e6)


class Maximin(Tabular):
    """Plays the mixed action whose worst case is best, found by linear programming.

    Von Neumann, "Zur Theorie der Gesellschaftsspiele" (1928).
    """

    reacts: ClassVar[bool] = False

    kind: Literal["maximin"] = "maximin"

    def state_table(self, view: SeatView) -> StateTable:
        return StateTable(0, [_solve(view.matrix()[..., 0].tobytes(), len(view.actions))], [[0]])


@lru_cache(maxsize=16)
def _solve(payoff_bytes: bytes, actions: int) -> Lottery:
    payoffs = np.frombuffer(payoff_bytes).reshape(actions, -1)
    floor, ceiling = payoffs.min(axis=1).max(), payoffs.max(axis=0).min()
    # The value lies between these two, so their gap is the scale that the tolerances must fit.
    gains, gap = payoffs - floor, ceiling - floor
    mixes = [np.eye(actions)[payoffs.min(axis=1).argmax()]]
    for clip in CLIPS if gap else ():
        mixes += _linear_program(np.clip(gains, -clip * gap, clip * gap) / gap)
        if np.abs(gains).max() <= CLIPS[-1] * gap and len(mixes) > 1:
            break
    best = max(mixes, key=lambda mix: (mix[:, None] * gains).sum(axis=0).min())
    return chances(dict(enumerate(best.tolist())))


def _linear_program(payoffs: Floats) -> list[Floats]:
    """The maximin mix, or nothing if the solver gives up."""
    from scipy.optimize import linprog  # Slow to import, and few tournaments need it.

    actions, replies = payoffs.shape
    solution = linprog(
        c=np.append(np.zeros(actions), -1),
        A_ub=np.column_stack([-payoffs.T, np.ones(replies)]),
        b_ub=np.zeros(replies),
        A_eq=[np.append(np.ones(actions), 0)],
        b_eq=[1],
        bounds=(0, None),
    )
    if solution.x is None:
        return []
    mix = np.maximum(solution.x[:actions], 0)
    return [mix / mix.sum()]
