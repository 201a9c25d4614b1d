from typing import Literal

from app.engine.games.view import Role, listing
from app.engine.strategies.choices import first_action
from app.engine.strategies.tabular import Rules, Tabular
from app.errors import InvalidError
from app.fields import Choice


class Imitate(Tabular):
    """Plays what the opponent played last: tit-for-tat, in any game where that is possible.

    Rapoport's entry in Axelrod, "Effective Choice in the Prisoner's Dilemma" (1980).
    """

    kind: Literal["imitate"] = "imitate"
    start: Choice | None = None
    """The first action. Left out, it is the cooperative one, or else the game's first."""

    def rules(self, role: Role) -> Rules:
        role.matrix()
        if not set(role.their_actions) <= set(role.actions):
            raise InvalidError(
                f"it copies the opponent's actions ({listing(role.their_actions)}), "
                f"but its own are {listing(role.actions)}"
            )
        start = first_action(self.start, role)
        copies = [role.action(name) for name in role.their_actions]
        return Rules(
            start, range(len(role.actions)), [copies] * len(role.actions), sees_theirs=True
        )
