"""What one analysis may cost. Work is counted and not timed, so that a refusal repeats."""

from scipy import sparse

from app.errors import InvalidError
from app.limits import Limit
from app.pacing import pause

AUTOMATON_SIZE = Limit(1_250_000, "transitions of one automaton in an analysis")

# The unit is one multiplication and addition in state reduction, about two nanoseconds.
_MOST_WORK = 4e9
_MOST_BYTES = 240_000_000


class Budget:
    def __init__(self, chain: sparse.csr_array) -> None:
        self.work = _MOST_WORK
        self.room = _MOST_BYTES - footprint(chain, per_state=56, per_flow=12)
        """The bytes that are left beside the chain and what is known of its states."""

    def foresee(self, work: float) -> None:
        """What cannot be finished is not begun."""
        if work > self.work:
            raise too_slow()

    def spend(self, work: float) -> None:
        self.foresee(work)
        self.work -= work
        pause()


def footprint(chain: sparse.csr_array, *, per_state: int, per_flow: int) -> int:
    """The bytes of a method on this chain, from its measured needs."""
    return per_state * chain.shape[0] + per_flow * chain.nnz


def too_slow() -> InvalidError:
    return InvalidError(
        "these automata move among too many pairs of states, or too slowly, for an accurate "
        "answer: use smaller ones, or more noise"
    )
