"""The long run of two automata, as a Markov chain over the pairs of their states."""

from collections.abc import Iterator
from math import sqrt

import numpy as np
from scipy import sparse

from app.analysis.exact import markov
from app.analysis.exact.budget import AUTOMATON_SIZE, Budget
from app.analysis.exact.graphs import Indices, reachable, within
from app.engine.games import noise_matrix
from app.engine.kernels import Floats
from app.engine.strategies.machine import Machine
from app.errors import InvalidError
from app.fields import Answer
from app.limits import ANALYSIS_SIZE, Limit
from app.pacing import pause

_PAIRS = Limit(1_250_000, "pairs of states in an analysis")
_TRANSITIONS_AT_ONCE = 250_000
# Class means closer than this share of the payoffs' range are the same mean.
_SAME_MEAN = 1e-9


class LongRun(Answer):
    payoffs: tuple[float, float]
    """The player's and the opponent's expected payoff per turn, in the limit."""
    flexible: bool
    """Whether the player's long-run mean is the same after every history."""
    least_mean: float
    greatest_mean: float
    """The player's long-run mean after the worst and after the best history."""
    classes: int
    """The recurrent classes that some history reaches."""
    state_pairs: int


def long_run(payoffs: Floats, player: Machine, opponent: Machine, noise: float = 0) -> LongRun:
    """Exact long-run payoffs, with `payoffs` of shape (m, n, 2) and the player in the row seat.

    A history is any sequence of outcomes, whether or not the two would ever play it.
    """
    chain, pairs = _chain(player, opponent, noise)
    my_state, their_state = groupings = np.divmod(pairs, len(opponent.start))
    my_play, their_play = _noisy(player, noise), _noisy(opponent, noise)
    rewards = np.column_stack(
        [(my_play @ payoffs[..., side] @ their_play.T).ravel()[pairs] for side in (0, 1)]
    )
    pause()
    budget = Budget(chain)
    classes = markov.recurrent_classes(chain, rewards, groupings, budget)
    start = player.start[my_state] * opponent.start[their_state]
    least, greatest = classes.means[:, 0].min(), classes.means[:, 0].max()
    rounding = 16 * np.spacing(np.abs(payoffs[..., 0]).max())
    tolerance = _SAME_MEAN * np.ptp(payoffs[..., 0]) + rounding + 2 * classes.errors[0]
    return LongRun(
        payoffs=markov.limit_from(chain, start, classes, groupings, budget).tolist(),
        flexible=bool(greatest - least <= tolerance),
        least_mean=float(least),
        greatest_mean=float(greatest),
        classes=len(classes.means),
        state_pairs=len(pairs),
    )


def _noisy(machine: Machine, noise: float) -> Floats:
    return machine.play @ noise_matrix(machine.play.shape[1], noise)


def _chain(player: Machine, opponent: Machine, noise: float) -> tuple[sparse.csr_array, Indices]:
    """The chain on the pairs of states that some history reaches, and the numbers of those."""
    AUTOMATON_SIZE.check(player.moves.nnz, "player")
    AUTOMATON_SIZE.check(opponent.moves.nnz, "opponent")
    m, n = player.play.shape[1], opponent.play.shape[1]
    ANALYSIS_SIZE.check((_per_outcome(player, m, n) * _per_outcome(opponent, n, m).T).sum())
    mine, theirs = _Steps(player, n, noise, row_seat=True), _Steps(opponent, m, noise)
    if mine.chances.data.min() * theirs.chances.data.min() < np.finfo(float).tiny:
        raise InvalidError(
            "a turn of these automata can have a chance below 1e-615, too small to work with: "
            "round their smallest chances, or the noise, to 0"
        )

    blocks = (block for _, block in _product(mine, theirs, mine.possible, theirs.possible))
    starts = np.outer(player.start > 0, opponent.start > 0).ravel()
    pairs = reachable(sparse.vstack(list(blocks), format="csr"), starts)
    _PAIRS.check(len(pairs))
    rows = []
    for first, block in _product(mine, theirs, mine.chances, theirs.chances):
        pause()
        begin, end = np.searchsorted(pairs, np.array([first, first + block.shape[0]], np.int32))
        rows.append(within(block[pairs[begin:end] - first], pairs))
    del mine, theirs  # joining the rows is the peak of memory
    return sparse.vstack(rows, format="csr"), pairs


def _per_outcome(machine: Machine, own: int, other: int) -> Floats:
    return np.asarray(np.diff(machine.moves.indptr).reshape(-1, own, other).sum(0, dtype=float))


class _Steps:
    """An automaton's edges, by tail. Each has a row in `possible` and in `chances`, with a column
    for each outcome as the row seat numbers them. A chance covers the own part of the outcome.
    """

    def __init__(
        self, machine: Machine, other: int, noise: float, *, row_seat: bool = False
    ) -> None:
        self.states, own = machine.play.shape
        moves = machine.moves.tocoo(copy=False)
        edges, edge = np.unique(
            moves.row // (own * other) * np.int64(self.states) + moves.col, return_inverse=True
        )
        self.tails, self.heads = (ends.astype(np.int32) for ends in np.divmod(edges, self.states))
        pause()
        played, seen = np.divmod(moves.row.astype(np.int32), other)
        outcome = played % own * other + seen if row_seat else seen * own + played % own
        places, shape = (edge.astype(np.int32), outcome), (len(edges), own * other)
        self.possible = sparse.csr_array((moves.data > 0, places), shape)
        self.possible.eliminate_zeros()
        pause()
        play = _noisy(machine, noise).ravel()[played]
        happens = (moves.data > 0) & ((play > 0) | (0 < noise < 1))
        weights = (moves.data * sqrt(markov.CERTAIN) * play)[happens]
        self.chances = sparse.csr_array((weights, (places[0][happens], outcome[happens])), shape)
        pause()


def _product(
    mine: _Steps, theirs: _Steps, my_weights: sparse.csr_array, their_weights: sparse.csr_array
) -> Iterator[tuple[int, sparse.csr_array]]:
    """Transitions between pairs of states, in blocks of rows, each with its first pair's number.

    One matrix product sums over the outcomes.
    """
    by_outcome = sparse.csr_array(their_weights.T)
    states_at_once = max(1, _TRANSITIONS_AT_ONCE // by_outcome.nnz)
    for first in range(0, mine.states, states_at_once):
        pause()
        last = min(first + states_at_once, mine.states)
        begin, end = np.searchsorted(mine.tails, np.array([first, last], np.int32))
        joint = (my_weights[begin:end] @ by_outcome).tocoo(copy=False)
        pause()
        my_edge, their_edge = joint.row + int(begin), joint.col
        tails = (mine.tails[my_edge] - first) * theirs.states + theirs.tails[their_edge]
        heads = mine.heads[my_edge] * theirs.states + theirs.heads[their_edge]
        shape = (last - first) * theirs.states, mine.states * theirs.states
        pause()
        yield first * theirs.states, sparse.csr_array((joint.data, (tails, heads)), shape)
