"""What one analysis may cost. Work is counted and not timed, so that a refusal repeats."""

from app.errors import InvalidError
from app.limits import Limit
from app.pacing import pause

AUTOMATON_SIZE = Limit(1_500_000, "transitions of one automaton in an analysis")

# The unit is one multiplication and addition in state reduction, about two nanoseconds.
_MOST_WORK = 4e9


class Budget:
    def __init__(self) -> None:
        self.left = _MOST_WORK

    def spend(self, work: float) -> None:
        """Called before the work, so that what cannot be finished is not begun."""
        self.left -= work
        if self.left < 0:
            raise too_slow()
        pause()


def too_slow() -> InvalidError:
    return InvalidError(
        "these automata move among too many pairs of states, or too slowly, for an accurate "
        "answer: use smaller ones, or more noise"
    )
