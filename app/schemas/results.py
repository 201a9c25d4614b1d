"""A finished tournament's results."""

from typing import Literal

from pydantic_core import to_json

from app.analysis.hindsight import Hindsight
from app.analysis.regret import DecisionRegret, Regrets
from app.engine.results.scores import Fault
from app.schemas.common import Answer


class Payoffs(Answer):
    """What each side earned per turn, with that row in the row seat. Null without a result."""

    rows: list[str]
    columns: list[str]
    mean: list[list[float | None]]
    column_mean: list[list[float | None]]


class Match(Answer):
    id: int
    players: tuple[str, str]
    repetition: int
    turns: int
    totals: tuple[float, float | None]
    """In a cost game, the player's cost and null."""
    faults: tuple[Fault | None, Fault | None] | None = None
    """How a seat's program failed, on the first match of the pairing in which it did."""


class History(Answer):
    """Each list holds the row's turns and then the column's."""

    players: tuple[str, str]
    start: int
    turns: int
    """Of the whole match."""
    actions: tuple[list[str] | list[list[int]], list[str] | list[None]]
    """By name, and a path as its edges' indices. An opponent in a cost game has none."""
    payoffs: tuple[list[float], list[float] | list[None]]
    """In a cost game, the costs paid."""
    experts: tuple[list[str] | None, list[str] | None]
    next: str | None = None

    def as_json(self) -> bytes:
        """Far quicker than `model_dump_json`, which tries each union's branches on every turn."""
        return to_json(dict(self))


class Regret(Regrets):
    """All per turn."""

    learner: str
    opponent: str
    seat: Literal["row", "column"]
    """In an asymmetric round robin a learner has an item for each seat."""


class CostRegret(Regret, DecisionRegret, Hindsight):
    """In a cost game, scores are costs."""
