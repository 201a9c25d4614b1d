from typing import Annotated, ClassVar, Literal

from pydantic import Field, Tag

from app import limits
from app.engine.games.view import Role
from app.engine.strategies.choices import each_mixed
from app.engine.strategies.tabular import Rules, Tabular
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

    def rules(self, role: Role) -> Rules:
        choices = role.actions if isinstance(self.play, str) else self.play
        plays = each_mixed(choices, role, "play")
        start = role.action(role.cooperative) if self.play == "*" and role.cooperative else 0
        return Rules(start, plays, [[(state + 1) % len(plays)] for state in range(len(plays))])
