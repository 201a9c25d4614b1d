from typing import Literal

from app import limits
from app.engine.games import SeatView
from app.engine.strategies.choices import Count
from app.engine.strategies.tabular import StateTable, Tabular


class Patient(Tabular):
    """Cooperates while it waits for cooperation, and gives up on a player who offers none.

    The introduction of de Farias and Megiddo, "How to Combine Expert (or Novice) Advice when
    Actions Impact the Environment" (2003).
    """

    kind: Literal["patient"] = "patient"
    adapt: bool = True
    """Read C and D as the cooperative action and the other one, whatever the game calls them."""
    patience: Count = 20
    """It gives up after this many turns in a row without the opponent's C."""
    amends: Count | None = None
    """This many C in a row win it back, which makes it flexible. Left out, nothing does."""

    def state_table(self, view: SeatView) -> StateTable:
        kindness, patience, amends = view.their_action("C"), self.patience, self.amends or 1
        limits.STATES.check(patience + amends, "patience")
        limits.TRANSITIONS.check((patience + amends) * len(view.their_actions), "patience")
        # For each state, where the opponent's C leads and where any other action does.
        forks = [(0, waited + 1) for waited in range(patience)]
        forks += [(patience + made + 1, patience) for made in range(amends - 1)]
        forks += [(0 if self.amends else patience, patience)]
        moves = [
            [kind if theirs == kindness else unkind for theirs in range(len(view.their_actions))]
            for kind, unkind in forks
        ]
        plays = [view.action("C")] * patience + [view.action("D")] * amends
        return StateTable(0, plays, moves, sees_theirs=True)
