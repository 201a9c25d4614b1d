from typing import ClassVar, Literal

from app.engine.games import SeatView
from app.engine.strategies.choices import Choices, each_mixed, mixed
from app.engine.strategies.tabular import StateTable, Tabular
from app.errors import at
from app.fields import Choice


class Opening(Tabular):
    """Plays a sequence once, and then one action for ever.

    The experts that face `secret_opening` in section 4 of de Farias and Megiddo, "How to Combine
    Expert (or Novice) Advice when Actions Impact the Environment" (2003).
    """

    reacts: ClassVar[bool] = False

    kind: Literal["opening"] = "opening"
    play: Choices
    then: Choice | None = None
    """Left out, it is the game's first action: H, in Matching Pennies."""

    def state_table(self, view: SeatView) -> StateTable:
        plays = each_mixed(self.play, view, "play")
        with at("then"):
            plays.append(mixed(self.then or (*view.actions, "*")[0], view))
        return StateTable(0, plays, [[min(turn + 1, len(self.play))] for turn in range(len(plays))])
