"""What the engine needs from a game."""

from abc import abstractmethod

from app.engine.games.view import Role
from app.engine.kernels.state import Board
from app.fields import Model


class Game(Model):
    @abstractmethod
    def roles(self, noise: float = 0.0, turns: int | None = None) -> tuple[Role, Role]:
        """The row's and the column's. In a symmetric game they are one object."""

    @abstractmethod
    def board(self, noise: float) -> Board:
        """Both seats, before the first turn."""

    @abstractmethod
    def nanoseconds(self) -> float:
        """A rough cost of refereeing one turn."""
