from typing import ClassVar, Literal

from app.engine.games.view import Role
from app.engine.strategies.choices import mixed
from app.engine.strategies.tabular import Rules, Tabular
from app.errors import at
from app.fields import Choice


class Constant(Tabular):
    """Plays one action, or draws from one distribution, on every turn."""

    reacts: ClassVar[bool] = False

    kind: Literal["constant"] = "constant"
    play: Choice
    """`*` draws uniformly from all the actions of the game."""

    def rules(self, role: Role) -> Rules:
        with at("play"):
            return Rules(0, [mixed(self.play, role)], [[0]])
