"""An automaton as matrices, for exact analysis."""

from dataclasses import dataclass

from scipy import sparse

from app.engine.kernels import Floats


@dataclass(frozen=True)
class Machine:
    """An automaton of S states and m actions, facing an opponent of n actions."""

    start: Floats
    """(S,): the chance of each state on the first turn."""
    play: Floats
    """(S, m): each state's mixed action."""
    moves: sparse.csr_array
    """(S·m·n, S): row `(state * m + own) * n + theirs` holds the chance of each next state."""
