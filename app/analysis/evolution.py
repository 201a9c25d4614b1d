"""Populations of strategies. `matrix[i, j]` is what strategy i earns per turn against j."""

from dataclasses import dataclass

import numpy as np
from scipy.integrate import LSODA
from scipy.special import softmax

from app.engine.kernels import Floats
from app.errors import InvalidError
from app.limits import MAGNITUDE, Limit
from app.pacing import pause

_POINTS = Limit(10_000, "points in time")
_SHARES = Limit(4_000_000, "shares in an answer")
_POPULATION = Limit(1_000_000, "individuals in a population")
_FIXATION_TERMS = Limit(2_000_000_000, "for the population times the pairs of strategies")
_REPLICATOR_WORK = Limit(50_000_000_000, "multiplications in replicator dynamics")
_EVALUATION_OVERHEAD = 200_000  # what an evaluation costs the interpreter, in multiplications
_DEFAULT_SPAN = 100
_ROUNDING = 1e-14
_TERMS_AT_ONCE = 2**16


@dataclass(frozen=True)
class Trajectory:
    times: Floats
    shares: Floats
    """A row per time, which sums to 1."""


def replicator(
    matrix: Floats, start: Floats | None = None, duration: float | None = None, points: int = 101
) -> Trajectory:
    """Solve x′ᵢ = xᵢ ((Ax)ᵢ − x·Ax), from equal shares unless `start` gives weights.

    The default duration fits the payoffs' scale: 100 over the greatest advantage in the matrix.
    """
    _check_matrix(matrix)
    weights = np.ones(len(matrix)) if start is None else np.asarray(start, float)
    if weights.shape != (len(matrix),):
        raise InvalidError(f"needs one share for each of {len(matrix)} strategies", "start")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.max() > 0):
        raise InvalidError("shares must be finite, not negative, and not all 0", "start")
    if duration is not None and not 0 < duration <= MAGNITUDE.most:
        raise InvalidError(f"must be above 0 and at most {MAGNITUDE.most:,}", "duration")
    if points < 2:
        raise InvalidError("must be at least 2", "points")
    _POINTS.check(points, "points")
    _SHARES.check(points * len(matrix), "points")

    present = np.flatnonzero(weights)
    # Adding a constant to a column changes nothing, and scaling the matrix only rescales time.
    advantage = matrix[np.ix_(present, present)].astype(float, copy=False)
    pause()
    advantage -= advantage.max(axis=0)
    scale = max(float(-advantage.min()), 1e-300) if advantage.any() else 1.0
    times = np.linspace(0, duration or _DEFAULT_SPAN / scale, points)
    pause()
    advantage /= scale
    logs = _log_shares(advantage, np.log(weights[present]), times, scale)
    pause()
    shares = np.zeros((points, len(matrix)))
    shares[:, present] = softmax(logs, axis=1)
    return Trajectory(times, shares)


def _log_shares(matrix: Floats, start: Floats, times: Floats, scale: float) -> Floats:
    """Logarithms keep shares within [0, 1], and let a strategy return from 1e-400."""
    work = 0

    def growth(_: float, logs: Floats) -> Floats:
        nonlocal work
        work += _EVALUATION_OVERHEAD + matrix.size
        shares = softmax(logs)
        fitness = matrix @ shares
        return np.asarray(fitness - shares @ fitness)

    def jacobian(_: float, logs: Floats) -> Floats:
        nonlocal work
        work += _EVALUATION_OVERHEAD + len(matrix) ** 3 // 10  # the solver will factor it
        shares = softmax(logs)
        slopes = (matrix - (matrix @ shares)[:, None]) * shares
        return np.asarray(slopes - shares @ slopes - shares * growth(0, logs))

    def at_rest(logs: Floats) -> bool:
        """No strategy is ahead by more than rounding, which a long run would only pile up."""
        shares = softmax(logs)
        fitness = matrix @ shares
        return bool(fitness.max() <= (shares @ fitness) * (1 - _ROUNDING))

    scaled = times * scale
    logs = np.tile(start, (len(times), 1))
    if scaled[-1] < np.finfo(float).eps:
        return logs
    solver = LSODA(growth, 0, start, scaled[-1], rtol=1e-10, atol=1e-10, jac=jacobian)
    filled = 1
    while filled < len(times):
        pause()
        solver.step()
        if solver.status == "failed" or work > _REPLICATOR_WORK.most:
            raise InvalidError(
                f"the shares keep moving past the limit of {_REPLICATOR_WORK.most:,} "
                f"{_REPLICATOR_WORK.of}: ask for less than {solver.t / scale:.3g}",
                "duration",
            )
        reached = int(np.searchsorted(scaled, solver.t, side="right"))
        if reached > filled:
            logs[filled:reached] = solver.dense_output()(scaled[filled:reached]).T
            filled = reached
        if at_rest(solver.y):
            logs[filled:] = solver.y
            break
    return logs


def fixation(matrix: Floats, population: int, selection: float) -> Floats:
    """`[i, j]`: the chance that one mutant i takes over a population of j in the Moran process.

    Fitness is exp(selection × payoff), the payoff being the mean against all other individuals.
    """
    _check_matrix(matrix)
    if population < 2:
        raise InvalidError("must be at least 2", "population")
    if not 0 <= selection <= MAGNITUDE.most:
        raise InvalidError(f"must be from 0 to {MAGNITUDE.most:,}", "selection")
    size = len(matrix)
    _POPULATION.check(population, "population")
    _FIXATION_TERMS.check(population * size * (size - 1) // 2, "population")

    # With k mutants, their advantage is ((k − 1)aᵢᵢ + (N − k)aᵢⱼ − k aⱼᵢ − (N − k − 1)aⱼⱼ)/(N − 1).
    # Its sum up to k is the three differences below, weighted by these polynomials.
    k = np.arange(population, dtype=float)
    triangle = k * (k + 1) / 2
    weights = np.array([k * population - triangle, triangle, -k])
    own = matrix.diagonal()
    chances = np.full((size, size), 1 / population)
    mutants, residents = np.triu_indices(size, 1)
    batch = max(1, _TERMS_AT_ONCE // population)
    for first in range(0, len(mutants), batch):
        pause()
        i, j = mutants[first : first + batch], residents[first : first + batch]
        differences = np.array([matrix[i, j] - own[j], own[i] - matrix[j, i], own[i] - own[j]])
        terms = differences.T @ weights
        terms -= terms.min(axis=1, keepdims=True)
        terms *= -selection / (population - 1)
        np.exp(terms, out=terms)
        total = terms.sum(axis=1)
        # The reverse invasion has the same terms in the opposite order.
        chances[i, j], chances[j, i] = terms[:, 0] / total, terms[:, -1] / total
    return chances


def _check_matrix(matrix: Floats) -> None:
    if matrix.ndim != 2 or not 0 < matrix.shape[0] == matrix.shape[1]:
        raise InvalidError("evolution needs every strategy's payoff against every strategy")
    if not np.isfinite(matrix).all():
        raise InvalidError("evolution needs a payoff for every pairing, and some have none")
