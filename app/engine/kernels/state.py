"""What a kernel sees of a match. The engine counts in losses: a cost, or minus a payoff."""

from app.engine.kernels.structs import Floats, Ints, SharedFloats, Struct


class Seat(Struct):
    turn: int = 0
    counter: int = 0
    """Where this seat is in its random stream."""

    # The last turn. In a cost game `theirs` is always 0, and on a graph `mine` is a path's address.
    intended: int = -1
    mine: int = -1
    theirs: int = -1
    loss: float = 0.0

    actions: int
    noise: float
    losses: SharedFloats
    """In a matrix game, the loss at `theirs * actions + mine`."""
    expected_losses: SharedFloats
    """The same for an intended action, averaged over the noise."""
    referee: Ints
    """In a cost game, the block of the `Referee` that both seats share. Otherwise empty."""


class MatchState(Struct):
    row: Seat
    column: Seat
    counts: Ints
    """In a matrix game, how often each outcome has occurred, row by row."""
    subtotals: Floats
    """Room to add up what the column lost with each of its actions."""
    # In a cost game, the cost so far and what rounding has taken from it.
    paid: float = 0.0
    carry: float = 0.0


class State(Struct):
    """A strategy's memory for one match. Each kind adds its own fields."""

    step: int = 0
    """The address of `step(state, seat, learn) -> action`, which is called once a turn.

    `learn` says whether a learner may learn from the last turn. It is false on the first turn,
    and for an expert that a phase learner was not following. A step may take two more
    arguments, `seat.mine` and `seat.theirs`, which reach it sooner that way.
    """
    followed: int = 0
    """The expert whose advice a learner took."""
    is_leader: bool = False


class Parent(State):
    """The state of a strategy that holds others."""

    children: Ints
    """Their own blocks, end to end."""
