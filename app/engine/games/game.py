"""What the engine needs from a game."""

from abc import abstractmethod

from app.engine.games.view import SeatView
from app.engine.kernels.state import MatchState
from app.fields import Model


class Game(Model):
    @abstractmethod
    def views(self, noise: float = 0.0, turns: int | None = None) -> tuple[SeatView, SeatView]:
        """The row's and the column's. In a symmetric game they are one object."""

    @abstractmethod
    def match_state(self, noise: float) -> MatchState:
        """Both seats, before the first turn."""

    @abstractmethod
    def nanoseconds(self) -> float:
        """A rough cost of refereeing one turn."""
