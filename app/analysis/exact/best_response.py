"""The most that any player can expect against an automaton, by backward induction."""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from app.analysis.exact.budget import AUTOMATON_SIZE
from app.analysis.exact.graphs import Indices, reachable
from app.analysis.exact.precise import Precise, normalised, step_back
from app.engine.games import noise_matrix
from app.engine.kernels import Floats
from app.engine.strategies.machine import Machine
from app.errors import InvalidError
from app.fields import Answer
from app.limits import TURNS, Limit
from app.pacing import pause

_WORK = Limit(500_000_000, "transitions in a backward induction")
_TURN_OVERHEAD = 5_000  # what a turn costs the interpreter, counted in transitions
_WORTH_A_LEAP = 1_000
_MERGING_ROUNDS = 20
# As shares of the payoffs' range: what counts as equal, and the error that each turn may add.
_EQUAL = 1e-12
_DRIFT = 1e-18
_ROUNDING = 2.0**-60  # as a share of the greatest value


class BestResponse(Answer):
    total: float
    """The most that any player can expect from the row seat."""
    upper_bound: bool
    """True if the total may be out of reach, since it takes knowing a state that is hidden."""


def best_response(payoffs: Floats, opponent: Machine, turns: int, noise: float = 0) -> BestResponse:
    """The best expected total from the row seat, with `payoffs` of shape (m, n, 2)."""
    TURNS.check(turns, "turns")
    AUTOMATON_SIZE.check(opponent.moves.nnz, "opponent")
    least, spread = payoffs[..., 0].min(), np.ptp(payoffs[..., 0])
    induction = _Induction(payoffs[..., 0] - least, opponent, noise)
    values, banked = _values(induction, turns, spread)
    total = (
        Fraction(induction.start @ (values.high + values.low)) + banked + Fraction(least) * turns
    )
    return BestResponse(total=float(total), upper_bound=not induction.exact)


class _Induction:
    """The opponent as a decision process. Precise values let a few turns speak for a billion."""

    def __init__(self, payoffs: Floats, opponent: Machine, noise: float) -> None:
        m, n = payoffs.shape
        play = opponent.play @ noise_matrix(n, noise)
        states, (state, theirs, mine, target), chance = _transitions(opponent, play, m)
        size = len(states)
        groups = _confusable(opponent.start[states] > 0, state, theirs * m + mine, target)
        self.by_group = np.argsort(groups)
        self.group_starts = np.flatnonzero(np.diff(groups[self.by_group], prepend=-1))

        self.start = opponent.start[states] / opponent.start.sum()
        self.rewards = (play[states] / play[states].sum(axis=1, keepdims=True)) @ payoffs.T
        moves = sparse.csr_array((chance, (state * m + mine, target)), (size * m, size))
        pause()
        firsts, targets = moves.indptr.astype(np.int32), moves.indices.astype(np.int32)
        self.moves = firsts, targets, *normalised(moves)
        as_meant, slipped = noise_matrix(m, noise)[0, 0], noise / (m - 1) if m > 1 else 0.0
        excess = float(Fraction(as_meant) + (m - 1) * Fraction(slipped) - 1)
        self.slips = (as_meant, -excess * as_meant), (slipped, -excess * slipped)
        self.shortfall = np.empty_like(self.rewards)
        self.cost = _TURN_OVERHEAD + moves.nnz + size * m * (2 if noise else 1)
        self.taken = 0
        self.tie = _EQUAL * payoffs.max()
        self.exact = True

    def step(self, values: Precise) -> Precise:
        """Each state's value with one more turn to go."""
        pause()
        self.taken += 1
        high, low = step_back(
            self.moves, self.rewards, self.slips, (values.high, values.low), self.shortfall
        )
        if self.exact and len(self.group_starts) < len(high):
            # Not knowing the state costs nothing while one action is best in all the candidates.
            worst = np.maximum.reduceat(self.shortfall[self.by_group], self.group_starts)
            self.exact = bool(worst.min(axis=1).max() <= self.tie + _ROUNDING * high.max())
        return Precise(high, low)

    def steps(self, values: Precise, count: int) -> Precise:
        for _ in range(count):
            values = self.step(values)
        return values


def _transitions(opponent: Machine, play: Floats, m: int) -> tuple[Indices, list[Indices], Floats]:
    """The states that can be reached. For each move among them that can happen: its state, both
    actions (the opponent's first) and its target; and its chance.
    """
    moves = opponent.moves.tocoo(copy=False)
    played, mine = np.divmod(moves.row.astype(np.int32), m)
    state, theirs = np.divmod(played, play.shape[1])
    chance = moves.data * play.ravel()[played]
    kept = chance > 0
    pause()
    graph = sparse.csr_array((kept[kept], (state[kept], moves.col[kept])), (len(play),) * 2)
    states = reachable(graph, opponent.start > 0)
    place = np.full(len(play), -1, np.int32)
    place[states] = np.arange(len(states))
    kept &= place[state] >= 0
    parts = [place[state], theirs, mine, place[moves.col]]
    return states, [part[kept] for part in parts], chance[kept]


def _values(induction: _Induction, turns: int, spread: float) -> tuple[Precise, Fraction]:
    """Each state's value beyond an amount that all have, and that amount.

    Step back turn by turn, and leap once the increments repeat (Brent's cycle search).
    """
    zeros = np.zeros(len(induction.start))
    values = Precise(zeros, zeros)
    mark, marked_increment = 0, zeros + np.inf
    most_steps = _WORK.most // induction.cost
    banked = Fraction(0)
    done = failed_period = 0
    while done < turns:
        if induction.taken > 2 * most_steps or done == most_steps:
            raise InvalidError(
                f"the best play against this opponent does not settle into a cycle within the "
                f"limit of {_WORK.most:,} {_WORK.of}: ask for at most {done:,} turns",
                "turns",
            )
        before, values = values, induction.step(values)
        increment = values.beyond(before)
        done += 1
        period = done - mark
        if (
            turns - done > max(_WORTH_A_LEAP, 4 * period)
            and period >= 2 * failed_period  # gains that are still settling need time
            and induction.taken + 3 * period < 2 * done  # failed leaps at most double the work
            and np.abs(increment - marked_increment).max() <= _EQUAL * spread
        ):
            gain = induction.steps(values, period).plus(-1, values)
            periods, rest = divmod(turns - done, period)
            if _keeps_gaining(induction, values, gain, period, periods, spread):
                return induction.steps(values.plus(periods, gain), rest), banked
            failed_period = period
        if done > 2 * mark:
            # Small values round less, and a constant changes no choice.
            common = float(values.high.min())
            values = values.plus(-common, Precise(zeros + 1, zeros))
            banked += Fraction(common)
            mark, marked_increment, failed_period = done, increment, 0
    return values, banked


def _keeps_gaining(
    induction: _Induction,
    values: Precise,
    gain: Precise,
    period: int,
    periods: int,
    spread: float,
) -> bool:
    """Whether every one of the next `periods` periods adds `gain`, as the first does.

    Where states gain at different rates, the best plan may still change far ahead. Induction is
    convex in the values, so it follows a line throughout if it does at both ends and the middle.
    """
    for ahead in (periods - 1, periods // 2):
        last = induction.steps(values.plus(ahead, gain), period)
        strayed = np.abs(last.beyond(values.plus(ahead + 1, gain))).max()
        if strayed > spread * period * (_EQUAL + _DRIFT * ahead):
            return False
    return True


def _confusable(
    starts: NDArray[np.bool_], state: Indices, outcome: Indices, target: Indices
) -> Indices:
    """Labels that are equal for any two states that can follow the same history."""
    size = len(starts)
    groups = np.where(starts, starts.argmax(), np.arange(size)).astype(np.int32)
    for _ in range(_MERGING_ROUNDS):
        pause()
        _, first, situation = np.unique(
            outcome * np.int64(size) + groups[state], return_index=True, return_inverse=True
        )
        pause()
        one, other = groups[target], groups[target[first[situation]]]
        if (one == other).all():
            return groups
        links = sparse.csr_array((np.ones(len(one)), (one, other)), (size, size))
        groups = csgraph.connected_components(links, directed=False)[1][groups]
    return np.zeros(size, np.int32)
