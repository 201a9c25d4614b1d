"""Long-run averages of a large, well-connected Markov chain, with a proof of their accuracy.

For any vector h, the average of a reward r lies between the least and the greatest entry of
r + Ph − h. Solving Poisson's equation makes those entries equal, so the residual bounds the error
whatever the solver did.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import LinearOperator, gcrotmk, splu

from app.analysis.exact.budget import Budget, footprint
from app.analysis.exact.graphs import Indices
from app.engine.kernels import Floats
from app.pacing import pause

Solver = Callable[[Floats], Floats]

_GOAL = 1e-11
_ACCEPTABLE = 1e-7
_ROUNDS = 8
_STEPS_A_ROUND = 20
_MOST_GROUPS = 2_000
# Of one step, in the budget's units.
_WORK_OF_A_STEP = 30_000
_WORK_OF_A_STATE = 20
_WORK_OF_A_FLOW = 2


def averages(
    chain: sparse.csr_array,
    certain: float,
    rewards: Floats,
    groupings: Sequence[Indices],
    budget: Budget,
) -> tuple[Floats, Floats] | None:
    """Each column's average in an irreducible chain and a bound on its error, if that is small.

    The chain holds its chances times `certain`. A grouping labels states that may move slowly
    together, such as those of one automaton's state.
    """
    size = len(rewards)
    if footprint(chain, per_state=680, per_flow=48) > budget.room:
        return None
    # In this order most moves go forward, so that one sweep carries values round a long cycle.
    order = csgraph.breadth_first_order(chain, 0, return_predecessors=False)
    flows, rewards = chain[order][:, order], rewards[order]
    pause()
    flows = sparse.csr_array(flows - sparse.diags_array(flows.diagonal()))
    flows.data /= certain
    exits = flows.sum(axis=1)
    # The unknown average takes the place of h's free constant: it is the solution's first entry.
    rows = np.arange(size, dtype=np.int32)
    first = sparse.csr_array((np.ones(size), (rows, np.zeros_like(rows))), (size, size))
    system = sparse.csr_array(sparse.diags_array(exits) + first - flows)

    least, spread = rewards.min(axis=0), np.ptp(rewards, axis=0)
    targets = ((rewards - least) / np.where(spread > 0, spread, 1)).T.copy()
    solutions = np.zeros_like(targets)
    errors = np.full(len(targets), np.inf)
    for guess in _preconditioners(system, flows, [groups[order] for groups in groupings]):
        for column in np.flatnonzero(errors > _attainable(solutions)):
            errors[column] = _improve(system, targets[column], solutions[column], guess, budget)
            if errors[column] > _attainable(solutions)[column]:
                break
        if (errors <= _attainable(solutions)).all():
            # A residual proves nothing if the rounding in working it out is greater.
            proven = np.finfo(float).eps * np.abs(exits * solutions).max() <= _ACCEPTABLE
            return (least + spread * solutions[:, 0], spread * errors) if proven else None
    return None


def _attainable(solutions: Floats) -> Floats:
    """A slow chain has a large solution, whose rounding alone leaves a residual."""
    rounding = 16 * np.finfo(float).eps * np.abs(solutions).max(axis=-1)
    return np.asarray(np.clip(rounding, _GOAL, _ACCEPTABLE))


def _improve(
    system: sparse.csr_array, target: Floats, solution: Floats, guess: Solver, budget: Budget
) -> float:
    """Refine the solution in place while that is quick, and return its error."""

    def step(residual: Floats) -> Floats:
        budget.spend(
            _WORK_OF_A_STEP + _WORK_OF_A_STATE * len(residual) + _WORK_OF_A_FLOW * system.nnz
        )
        return guess(residual)

    preconditioner = LinearOperator(system.shape, step, dtype=np.float64)
    recycled: list[Any] = []
    residual = target - system @ solution
    for attempt in range(_ROUNDS):
        if np.abs(residual).max() <= _attainable(solution):
            break
        with np.errstate(all="ignore"):
            change, _ = gcrotmk(
                system,
                residual,
                M=preconditioner,
                rtol=max(1e-9, _GOAL / np.abs(residual).max() / 30),
                maxiter=1,
                m=_STEPS_A_ROUND,
                k=5,
                CU=recycled,
            )
        remaining = target - system @ (solution + change)
        shrinkage = np.linalg.norm(remaining) / np.linalg.norm(residual)
        if shrinkage < 1:
            solution += change
            residual = remaining
        if attempt and not shrinkage < 0.2:
            break
    return float(np.abs(residual).max())


def _preconditioners(
    system: sparse.csr_array, flows: sparse.csr_array, groupings: Sequence[Indices]
) -> Iterator[Solver]:
    """Approximate inverses, from the cheapest to the surest."""
    yield lambda residual: residual

    exits = sparse.diags_array(flows.sum(axis=1) * (1 + 1e-12))
    try:
        sweeps = [
            _factored(exits - sparse.triu(flows), "NATURAL"),
            _factored(exits - _likeliest_moves(flows)),
        ]
        yield _in_turn(system, sweeps)

        numbered = (np.unique(groups, return_inverse=True)[1] for groups in groupings)
        coarse = [_by_group(system, groups) for groups in numbered if groups.max() < _MOST_GROUPS]
        yield _in_turn(system, [*coarse, *sweeps])
    except RuntimeError:  # singular to working precision
        return


def _factored(matrix: sparse.sparray, order: Literal["NATURAL", "COLAMD"] = "COLAMD") -> Solver:
    pause()
    # The default panels take hundreds of bytes a state, and speed up only dense factors.
    solve: Solver = splu(sparse.csc_array(matrix), permc_spec=order, panel_size=1, relax=1).solve
    pause()
    return solve


def _likeliest_moves(flows: sparse.csr_array) -> sparse.csr_array:
    """One move a state. Under slight noise this is nearly the chain, and it factors freely."""
    tails, heads = flows.tocoo().coords
    greatest = np.maximum.reduceat(flows.data, flows.indptr[:-1])
    ties = np.flatnonzero(flows.data == greatest[tails])
    chosen = ties[np.unique(tails[ties], return_index=True)[1]]
    return sparse.csr_array((greatest, (tails[chosen], heads[chosen])), flows.shape)


def _in_turn(system: sparse.csr_array, solvers: Sequence[Solver]) -> Solver:
    def solve(residual: Floats) -> Floats:
        solution = solvers[0](residual)
        for solver in solvers[1:]:
            solution += solver(residual - system @ solution)
        return solution

    return solve


def _by_group(system: sparse.csr_array, groups: NDArray[np.intp]) -> Solver:
    """Solve for one value a group."""
    members = sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    small = sparse.csc_array(members @ system @ members.T)
    solve = _factored(small + sparse.diags_array(small.diagonal() * 1e-13))
    return lambda residual: solve(np.bincount(groups, residual).astype(float))[groups]
