"""What every learner does with its experts, as parts for kernels."""

import numpy as np

from app.engine.definitions import ask
from app.engine.games.referee import price, referee_of
from app.engine.kernels import Floats, Ints, Parent, Seat, SharedInts, draw_bits, inlined, uniform
from app.engine.kernels.randomness import other_action


class Panel(Parent):
    """A learner's experts, and the books that it keeps on each."""

    starts: SharedInts
    """Of each expert's block, among the children."""
    advice: Ints
    weights: Floats
    """In proportion to the chance of following each."""

    seen: int = 0
    """The turns that it has learnt from."""
    low: float
    high: float
    """The range of a loss: the game's, widened by what has been seen."""

    losses: Floats
    """What each expert's last advice would have lost."""
    totals: Floats
    turns_followed: Floats
    loss_followed: Floats

    def trace(self) -> dict[str, Floats]:
        """What shows why the learner chose as it did, by expert."""
        return {"weights": self.weights / self.weights.sum()}


@inlined
def keep_books(me: Panel, seat: Seat) -> None:
    """Enter the last turn. Regret is reported from the books, whether or not a rule reads them."""
    advice, losses, totals = me.advice, me.losses, me.totals
    me.seen += 1
    if len(seat.referee):
        referee = referee_of(seat)
        for expert in range(len(advice)):
            losses[expert] = loss = price(referee, advice[expert], referee.costs)
            totals[expert] += loss
    else:
        # Advice is credited with its loss averaged over the noise.
        expected, row = seat.expected_losses, seat.theirs * seat.actions
        for expert in range(len(advice)):
            losses[expert] = loss = expected[np.uint64(row + advice[expert])]
            totals[expert] += loss
    if len(advice):
        followed = np.uint64(me.followed)
        me.turns_followed[followed] += 1
        me.loss_followed[followed] += seat.loss


@inlined
def review(me: Panel, seat: Seat) -> None:
    """Full information: learn what every expert's advice would have lost."""
    keep_books(me, seat)
    if len(seat.referee):
        low, high = me.low, me.high
        for loss in me.losses:
            low, high = min(low, loss), max(high, loss)
        me.low, me.high = low, high


@inlined
def experience(me: Panel, seat: Seat) -> tuple[int, float]:
    """Bandit feedback: the action that came of this learner's last choice, and its loss."""
    keep_books(me, seat)
    action, loss = me.advice[me.followed], me.losses[me.followed]
    if action == seat.intended:
        action, loss = seat.mine, seat.loss
    elif seat.noise > 0:
        # A learner above this one chose otherwise, so this choice has yet to meet the noise.
        if uniform(seat) < seat.noise:
            action = other_action(draw_bits(seat), action, seat.actions)
        loss = seat.losses[seat.theirs * seat.actions + action]
    me.low, me.high = min(me.low, loss), max(me.high, loss)
    return action, loss


@inlined
def span(me: Panel) -> float:
    """The scale of a loss. While all losses are equal, any scale will do."""
    # The floor keeps a rate that is divided by this finite.
    return max(me.high - me.low, 1e-280) if me.high > me.low else 1.0


@inlined
def consult(me: Panel, seat: Seat, learn: bool, only_followed: bool = False) -> None:
    """Show every expert the last turn and take its advice.

    With `only_followed`, a learner among them learns only from turns on which it was followed.
    """
    experts, starts, advice, followed = me.children, me.starts, me.advice, me.followed
    for expert in range(len(advice)):
        counts = learn and (expert == followed or not only_followed)
        advice[expert] = ask(experts, starts[expert], seat, counts)


@inlined
def follow(me: Panel, expert: int) -> int:
    me.followed = expert
    return int(me.advice[expert])


@inlined
def least(values: Floats) -> int:
    """The index of the smallest value, and the first of those on a tie."""
    best, smallest = 0, values[0]
    for index in range(1, len(values)):
        if values[index] < smallest:
            best, smallest = index, values[index]
    return best
