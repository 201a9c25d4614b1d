"""The long run of two automata, as a Markov chain over the pairs of their states."""

import numpy as np
from scipy import sparse

from app.analysis.exact.markov import limit_from, reachable, recurrent_classes
from app.engine.games import noise_matrix
from app.engine.kernels import Floats
from app.engine.strategies.machine import Machine
from app.fields import Answer
from app.limits import ANALYSIS_SIZE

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
    m, n, _ = payoffs.shape
    mine, theirs = _Steps(player, m, n, row_seat=True), _Steps(opponent, n, m, row_seat=False)
    ANALYSIS_SIZE.check(float(mine.per_outcome() @ theirs.per_outcome()))

    start = np.outer(player.start, opponent.start).ravel()
    pairs = reachable(_product(mine, theirs, None, None), start)
    my_state, their_state = groupings = np.divmod(pairs, len(opponent.start))
    my_play = player.play @ noise_matrix(m, noise)
    their_play = opponent.play @ noise_matrix(n, noise)
    chain = _product(mine, theirs, my_play, their_play)[pairs][:, pairs]
    rewards = np.column_stack(
        [(my_play @ payoffs[..., side] @ their_play.T)[my_state, their_state] for side in (0, 1)]
    )

    classes = recurrent_classes(chain, rewards, groupings)
    least, greatest = classes.means[:, 0].min(), classes.means[:, 0].max()
    rounding = 16 * np.spacing(np.abs(payoffs[..., 0]).max())
    tolerance = _SAME_MEAN * np.ptp(payoffs[..., 0]) + rounding + 2 * classes.errors[0]
    return LongRun(
        payoffs=limit_from(chain, start[pairs], classes, groupings).tolist(),
        flexible=bool(greatest - least <= tolerance),
        least_mean=float(least),
        greatest_mean=float(greatest),
        classes=len(classes.means),
        state_pairs=len(pairs),
    )


class _Steps:
    """An automaton's transitions, each with its outcome numbered as the row seat sees it."""

    def __init__(self, machine: Machine, own: int, other: int, *, row_seat: bool) -> None:
        moves = machine.moves.tocoo()
        possible = moves.data > 0
        rows, targets = (index[possible].astype(np.int64) for index in moves.coords)
        self.chance = moves.data[possible]
        self.states, self.outcomes = len(machine.start), own * other
        self.state, self.action, seen = np.unravel_index(rows, (self.states, own, other))
        self.outcome = self.action * other + seen if row_seat else seen * own + self.action
        edges, self.edge = np.unique(self.state * self.states + targets, return_inverse=True)
        self.tails, self.heads = (ends.astype(np.int32) for ends in np.divmod(edges, self.states))

    def per_outcome(self) -> Floats:
        return np.bincount(self.outcome, minlength=self.outcomes).astype(float)

    def by_edge(self, play: Floats | None) -> sparse.csr_array:
        """The chance of each edge (row) and own part of each outcome; without `play`, just 1."""
        ones = np.ones(len(self.chance))
        weights = ones if play is None else self.chance * play[self.state, self.action]
        shape = len(self.tails), self.outcomes
        matrix = sparse.csr_array((weights, (self.edge, self.outcome)), shape)
        matrix.eliminate_zeros()
        return matrix


def _product(
    mine: _Steps, theirs: _Steps, my_play: Floats | None, their_play: Floats | None
) -> sparse.csr_array:
    """Transitions between pairs of states: one matrix product sums over the outcomes."""
    joint = (mine.by_edge(my_play) @ theirs.by_edge(their_play).T).tocoo()
    my_edge, their_edge = joint.coords
    tails = mine.tails[my_edge] * theirs.states + theirs.tails[their_edge]
    heads = mine.heads[my_edge] * theirs.states + theirs.heads[their_edge]
    size = mine.states * theirs.states
    return sparse.csr_array((joint.data, (tails, heads)), (size, size))
