"""Ways of naming actions that several kinds share."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated

from pydantic import Field

from app import limits
from app.engine.games.view import Role
from app.engine.strategies.tabular import Lottery, chances, lottery
from app.errors import at
from app.fields import WHOLE, Choice, Name

Count = Annotated[int, Field(ge=1, le=limits.STATES.most), WHOLE]
Actions = Annotated[list[Name], Field(max_length=limits.STATES.most)]
Choices = Annotated[list[Choice], Field(max_length=limits.STATES.most)]


@cache
def _uniform(actions: int) -> Lottery:
    # One object for every `*`, so that a table lays it out once.
    return chances(dict.fromkeys(range(actions), 1.0))


def mixed(choice: Choice, role: Role) -> Lottery:
    """An action, a distribution over actions, or `*` for all of them alike."""
    if choice == "*":
        return _uniform(len(role.actions))
    return lottery(choice, role.action)


def each_mixed(choices: Sequence[Choice], role: Role, field: str) -> list[Lottery]:
    lotteries = []
    for position, choice in enumerate(choices):
        with at(field, position):
            lotteries.append(mixed(choice, role))
    return lotteries


def friendly_outcome(role: Role) -> tuple[int, int]:
    """Each side's cooperative action, or else its first."""
    role.matrix()
    mine, theirs = (
        names.index(role.cooperative) if role.cooperative in names else 0
        for names in (role.actions, role.their_actions)
    )
    return mine, theirs


def first_action(start: Choice | None, role: Role) -> Lottery:
    with at("start"):
        return friendly_outcome(role)[0] if start is None else mixed(start, role)
