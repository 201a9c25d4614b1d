"""The figures of a cost game in which learners state their proven bounds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BoundInputs:
    """Sums over matches, so a bound that is linear in them is a sum over matches too.

    A match's span is the most by which two of the player's choices can have differed on a turn.
    """

    matches: float
    turns: float
    oracle_calls: float
    oracle_allowance: float
    """The sum over turns of a lazy leader's bound on the chance of a call."""
    mass: float
    """The sum of the sizes of all the entries that a leader added up."""
    excess: float
    """What the player paid above the lowest loss of an expert on any turn."""
    strays: float
    """The costs that fell outside a declared range."""

    span: float
    span_root_turns: float
    span_squared_turns: float
    span_changes: float
    """Counting a change of leader that the last turn brought about."""
    span_mass: float
    span_excess: float

    def overshoot(self, declared: tuple[float, float] | None) -> float:
        """How far experts' losses strayed from the declared range: all the way, without one."""
        beyond = self.span - self.matches * (declared[1] - declared[0] if declared else 0)
        return beyond if beyond > 1e-9 * self.span else 0.0
