"""Ways of naming actions that several kinds share."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated

from pydantic import Field

from app import limits
from app.engine.games import SeatView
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


def mixed(choice: Choice, view: SeatView) -> Lottery:
    """An action, a distribution over actions, or `*` for all of them alike."""
    if choice == "*":
        return _uniform(len(view.actions))
    return lottery(choice, view.action)


def each_mixed(choices: Sequence[Choice], view: SeatView, field: str) -> list[Lottery]:
    lotteries = []
    for position, choice in enumerate(choices):
        with at(field, position):
            lotteries.append(mixed(choice, view))
    return lotteries


def friendly_outcome(view: SeatView) -> tuple[int, int]:
    """Each side's cooperative action, or else its first."""
    view.matrix()
    mine, theirs = (
        names.index(view.cooperative) if view.cooperative in names else 0
        for names in (view.actions, view.their_actions)
    )
    return mine, theirs


def first_action(start: Choice | None, view: SeatView) -> Lottery:
    with at("start"):
        return friendly_outcome(view)[0] if start is None else mixed(start, view)
