from typing import Literal

from app.engine.games import SeatView, listing
from app.engine.strategies.choices import first_action
from app.engine.strategies.tabular import StateTable, Tabular
from app.errors import InvalidError
from app.fields import Choice


class Imitate(Tabular):
    """Plays what the opponent played last: tit-for-tat, in any game where that is possible.

    Rapoport's entry in Axelrod, "Effective Choice in the Prisoner's Dilemma" (1980).
    """

    kind: Literal["imitate"] = "imitate"
    start: Choice | None = None
    """The first action. Left out, it is the cooperative one, or else the game's first."""

    def state_table(self, view: SeatView) -> StateTable:
        view.matrix()
        if not set(view.their_actions) <= set(view.actions):
            raise InvalidError(
                f"it copies the opponent's actions ({listing(view.their_actions)}), "
                f"but its own are {listing(view.actions)}"
            )
        start = first_action(self.start, view)
        copies = [view.action(name) for name in view.their_actions]
        return StateTable(
            start, range(len(view.actions)), [copies] * len(view.actions), sees_theirs=True
        )
