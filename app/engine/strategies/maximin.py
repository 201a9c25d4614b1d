from functools import lru_cache
from typing import ClassVar, Literal

import numpy as np

from app.engine.role import Role
from app.engine.strategies.tabular import Lottery, Rules, Tabular, chances
from app.errors import InvalidError

# The solver refuses huge coefficients. A payoff this far from the value acts as any further one.
FARTHEST = 1e9


class Maximin(Tabular):
    """Plays the mixed action whose worst case is best, found by linear programming.

    Von Neumann, "Zur Theorie der Gesellschaftsspiele" (1928).
    """

    reacts: ClassVar[bool] = False

    kind: Literal["maximin"] = "maximin"

    def rules(self, role: Role) -> Rules:
        return Rules(0, [_solve(role.matrix()[..., 0].tobytes(), len(role.actions))], [[0]])


@lru_cache(maxsize=16)
def _solve(payoff_bytes: bytes, actions: int) -> Lottery:
    payoffs = np.frombuffer(payoff_bytes).reshape(actions, -1)
    floor, ceiling = payoffs.min(axis=1).max(), payoffs.max(axis=0).min()
    if floor == ceiling:
        return int(payoffs.min(axis=1).argmax())

    from scipy.optimize import linprog  # Slow to import, and few tournaments need it.

    # The value lies between these two, so their gap is the scale that the tolerances must fit.
    gap = ceiling - floor
    scaled = np.clip(payoffs - floor, -FARTHEST * gap, FARTHEST * gap) / gap
    replies = scaled.shape[1]
    solution = linprog(
        c=np.append(np.zeros(actions), -1),
        A_ub=np.column_stack([-scaled.T, np.ones(replies)]),
        b_ub=np.zeros(replies),
        A_eq=[np.append(np.ones(actions), 0)],
        b_eq=[1],
        bounds=(0, None),
    )
    if solution.x is None:
        raise InvalidError(f"the game's linear program could not be solved: {solution.message}")
    return chances(dict(enumerate(solution.x[:actions].tolist())))
