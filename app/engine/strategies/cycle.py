from typing import Annotated, ClassVar, Literal

from pydantic import Field, Tag

from app import limits
from app.engine.games import SeatView
from app.engine.strategies.choices import each_mixed
from app.engine.strategies.tabular import StateTable, Tabular
from app.fields import Choice, text_or

Sequence = Annotated[list[Choice], Field(min_length=1, max_length=limits.STATES.most)]


class Cycle(Tabular):
    """Repeats a sequence of actions, whatever the opponent does."""

    reacts: ClassVar[bool] = False

    kind: Literal["cycle"] = "cycle"
    play: Annotated[
        Annotated[Literal["*"], Tag("<name>")] | Annotated[Sequence, Tag("<other>")],
        text_or(list, "a list of actions, or '*'"),
    ]
    """`*` takes all the actions of the game in turn, from the cooperative or else the first."""

    def state_table(self, view: SeatView) -> StateTable:
        choices = view.actions if isinstance(self.play, str) else self.play
        plays = each_mixed(choices, view, "play")
        start = view.action(view.cooperative) if self.play == "*" and view.cooperative else 0
        return StateTable(start, plays, [[(state + 1) % len(plays)] for state in range(len(plays))])
