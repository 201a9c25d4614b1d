from typing import ClassVar, Literal

from app.engine.games import SeatView
from app.engine.strategies.choices import mixed
from app.engine.strategies.tabular import StateTable, Tabular
from app.errors import at
from app.fields import Choice


class Constant(Tabular):
    """Plays one action, or draws from one distribution, on every turn."""

    reacts: ClassVar[bool] = False

    kind: Literal["constant"] = "constant"
    play: Choice
    """`*` draws uniformly from all the actions of the game."""

    def state_table(self, view: SeatView) -> StateTable:
        with at("play"):
            return StateTable(0, [mixed(self.play, view)], [[0]])
