from typing import Literal

from app.engine.games import SeatView
from app.engine.strategies.choices import first_action
from app.engine.strategies.tabular import StateTable, Tabular
from app.fields import Choice


class Alternate(Tabular):
    """Plays the action after the one that it last played, in the game's order.

    Unlike a cycle, it goes on from what was really played, as Axelrod-Python's Alternator does.
    """

    kind: Literal["alternate"] = "alternate"
    start: Choice | None = None
    """The first action. Left out, it is the cooperative one, or else the game's first."""

    def state_table(self, view: SeatView) -> StateTable:
        view.matrix()
        count = len(view.actions)
        following = [(action + 1) % count for action in range(count)]
        start = first_action(self.start, view)
        return StateTable(start, range(count), [following] * count, sees_own=True)
