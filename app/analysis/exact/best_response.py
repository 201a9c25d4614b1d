"""The most that any player can expect against an automaton, by backward induction."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from app.analysis.exact.markov import Indices, reachable
from app.analysis.exact.state_reduction import Wide
from app.engine.games import noise_matrix
from app.engine.kernels import Floats
from app.engine.strategies.machine import Machine
from app.errors import InvalidError
from app.fields import Answer
from app.limits import ANALYSIS_SIZE, TURNS, Limit

_WORK = Limit(500_000_000, "transitions in a backward induction")
_TURN_OVERHEAD = 5_000  # what a turn costs the interpreter, counted in transitions
_WORTH_A_LEAP = 1_000
_MERGING_ROUNDS = 20
# As shares of the payoffs' range: what counts as equal, and the rounding that each turn may add.
_EQUAL = 1e-12
_ROUNDING = 1e-15


class BestResponse(Answer):
    total: float
    """The most that any player can expect from the row seat."""
    upper_bound: bool
    """True if the total may be out of reach, since it takes knowing a state that is hidden."""


def best_response(payoffs: Floats, opponent: Machine, turns: int, noise: float = 0) -> BestResponse:
    """The best expected total from the row seat, with `payoffs` of shape (m, n, 2)."""
    TURNS.check(turns, "turns")
    ANALYSIS_SIZE.check(opponent.moves.nnz, "opponent")
    least, spread = payoffs[..., 0].min(), np.ptp(payoffs[..., 0])
    induction = _Induction(payoffs[..., 0] - least, opponent, noise)
    total = induction.start @ _values(induction, turns, spread) + np.longdouble(least) * turns
    return BestResponse(total=float(total), upper_bound=not induction.exact)


class _Induction:
    """The opponent as a decision process. Wide floats let a few turns speak for a billion."""

    def __init__(self, payoffs: Floats, opponent: Machine, noise: float) -> None:
        m, n = payoffs.shape
        play = _normalised(opponent.play @ noise_matrix(n, noise))
        moves = opponent.moves.tocoo()
        state, theirs, mine = np.unravel_index(moves.row, (len(play), n, m))
        chance = moves.data * play[state, theirs]
        possible = chance > 0
        graph = sparse.csr_array(
            (np.ones(possible.sum()), (state[possible], moves.col[possible])), (len(play),) * 2
        )
        states = reachable(graph, opponent.start)
        kept = possible & np.isin(state, states)
        state, target = (np.searchsorted(states, ends[kept]) for ends in (state, moves.col))
        size = len(states)

        self.start = _normalised(opponent.start[states])
        self.rewards = payoffs @ play[states].T
        self.noise = _normalised(noise_matrix(m, noise)) if noise else None
        self.moves = sparse.csr_array(
            (chance[kept], (mine[kept] * size + state, target)), (m * size, size)
        )
        self.moves.data /= np.repeat(self.moves.sum(axis=1), np.diff(self.moves.indptr))
        self.cost = _TURN_OVERHEAD + self.moves.nnz + size * m * (m if noise else 1)
        self.taken = 0

        groups = _confusable(self.start > 0, state, (theirs * m + mine)[kept], target)
        self.by_group = np.argsort(groups)
        self.group_starts = np.flatnonzero(np.diff(groups[self.by_group], prepend=-1))
        self.tie = _EQUAL * payoffs.max()
        self.exact = True

    def step(self, values: Wide) -> Wide:
        """Each state's value with one more turn to go."""
        self.taken += 1
        worth = self.rewards + (self.moves @ values).reshape(self.rewards.shape)
        if self.noise is not None:
            worth = self.noise @ worth
        best: Wide = worth.max(axis=0)
        if self.exact and len(self.group_starts) < len(best):
            # Not knowing the state costs nothing while one action is best in all the candidates.
            shortfall = (best - worth)[:, self.by_group]
            worst = np.maximum.reduceat(shortfall, self.group_starts, axis=1)
            self.exact = bool(worst.min(axis=0).max() <= self.tie + 16 * np.spacing(best.max()))
        return best


def _normalised(chances: Floats) -> Wide:
    wide = chances.astype(np.longdouble)
    return np.asarray(wide / wide.sum(axis=-1, keepdims=True))


def _values(induction: _Induction, turns: int, spread: float) -> Wide:
    """Step back turn by turn, and leap once the increments repeat (Brent's cycle search)."""
    values = np.zeros(len(induction.start), np.longdouble)
    mark, marked_values, marked_increment = 0, values, values + np.inf
    most_steps = _WORK.most // induction.cost
    banked = np.longdouble(0)
    done = 0
    while done < turns:
        if induction.taken > 2 * most_steps or done == most_steps:
            raise InvalidError(
                f"the best play against this opponent does not settle into a cycle within the "
                f"limit of {_WORK.most:,} {_WORK.of}: ask for at most {done:,} turns",
                "turns",
            )
        before, values = values, induction.step(values)
        increment = values - before
        done += 1
        period = done - mark
        if (
            turns - done > max(_WORTH_A_LEAP, 4 * period)
            and induction.taken + 3 * period < 2 * done  # failed leaps at most double the work
            and np.abs(increment - marked_increment).max() <= _EQUAL * spread
        ):
            gain, periods = values - marked_values, (turns - done) // period
            if _keeps_gaining(induction, values, gain, period, periods, spread):
                values = values + periods * gain
                for _ in range((turns - done) % period):
                    values = induction.step(values)
                break
        if done > 2 * mark:
            # Small values round less, and a constant changes no choice.
            banked += values.min()
            values = values - values.min()
            mark, marked_values, marked_increment = done, values, increment
    return values + banked


def _keeps_gaining(
    induction: _Induction, values: Wide, gain: Wide, period: int, periods: int, spread: float
) -> bool:
    """Whether every one of the next `periods` periods adds `gain`.

    Where states gain at different rates, the best plan may still change far ahead. Induction is
    convex in the values, so it follows a line throughout if it does at both ends and the middle.
    """
    for ahead in (periods - 1, 0, periods // 2):
        first = last = values + ahead * gain
        for _ in range(period):
            last = induction.step(last)
        if np.abs(last - first - gain).max() > spread * period * (_EQUAL + _ROUNDING * ahead):
            return False
    return True


def _confusable(
    starts: NDArray[np.bool_], state: Indices, outcome: Indices, target: Indices
) -> Indices:
    """Labels that are equal for any two states that can follow the same history."""
    size = len(starts)
    groups = np.where(starts, starts.argmax(), np.arange(size))
    for _ in range(_MERGING_ROUNDS):
        _, first, situation = np.unique(
            outcome * size + groups[state], return_index=True, return_inverse=True
        )
        one, other = groups[target], groups[target[first[situation]]]
        if (one == other).all():
            return groups
        links = sparse.csr_array((np.ones(len(one)), (one, other)), (size, size))
        groups = csgraph.connected_components(links, directed=False)[1][groups].astype(np.intp)
    return np.zeros(size, np.intp)
