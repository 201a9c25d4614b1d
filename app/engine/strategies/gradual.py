from typing import Annotated, Literal

from pydantic import Field

from app import limits
from app.engine.definitions import Blueprint, Strategy
from app.engine.games import SeatView
from app.engine.kernels import Kernel, Seat, State
from app.fields import WHOLE


class GradualState(State):
    cooperate: int
    defect: int
    their_cooperate: int
    calm: int
    counts_defections: bool
    only_if_exploited: bool
    offences: int = 0
    turns_left: int = 0
    """Of the punishment and the calm that follows it."""


@Kernel
def step(me: GradualState, seat: Seat, learn: bool) -> int:
    wronged = seat.turn > 0 and seat.theirs != me.their_cooperate
    provoked = wronged and me.turns_left == 0
    if me.only_if_exploited and seat.mine != me.cooperate:
        provoked = False
    me.offences += wronged if me.counts_defections else provoked
    if provoked:
        me.turns_left = me.offences + me.calm
    punishes = me.turns_left > me.calm
    me.turns_left = max(me.turns_left - 1, 0)
    return me.defect if punishes else me.cooperate


class Gradual(Strategy):
    """Cooperates, and answers a defection with a run of defections that grows each time.

    Beaufils, Delahaye and Mathieu, "Our Meeting with Gradual: A Good Strategy for the Iterated
    Prisoner's Dilemma" (1997).
    """

    kind: Literal["gradual"] = "gradual"
    length: Literal["defections", "punishments"] = "defections"
    """A run has one turn for each of the opponent's defections so far, or for each run so far."""
    calm: Annotated[int, Field(ge=0, le=limits.TURNS.most), WHOLE] = 2
    """The turns for which it cooperates after a run, whatever the opponent does."""
    only_if_exploited: bool = False
    """Whether it overlooks a defection on a turn when it defected too."""

    def blueprint(self, view: SeatView) -> Blueprint:
        view = view.as_dilemma
        state = GradualState(
            cooperate=view.action("C"),
            defect=view.action("D"),
            their_cooperate=view.their_action("C"),
            calm=self.calm,
            counts_defections=self.length == "defections",
            only_if_exploited=self.only_if_exploited,
        )
        return Blueprint(step, state, draws=False, nanoseconds=3)
