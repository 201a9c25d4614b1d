"""Online decision problems: a player decides, then an opponent reveals a vector of costs."""

from abc import abstractmethod
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from app.engine.games.game import COLUMN, ROW, Game, SeatView
from app.engine.games.referee import Referee
from app.engine.kernels import Floats, MatchState, Seat, pack
from app.errors import InvalidError
from app.fields import Number


def _rising(bounds: list[float]) -> list[float]:
    if bounds[0] >= bounds[1]:
        raise ValueError("the lowest cost comes first, and is below the highest")
    return bounds


class CostGame(Game):
    cost_range: (
        Annotated[list[Number], Field(min_length=2, max_length=2), AfterValidator(_rising)] | None
    ) = None
    """The lowest and highest entry of a cost vector. Left out, learners go by those seen so far."""

    @abstractmethod
    def referee(self) -> Referee:
        """The referee's state before the first turn."""

    @abstractmethod
    def decision_names(self) -> tuple[str, ...]:
        """Empty where there are too many to list."""

    def bytes_per_turn(self) -> float:
        return 8 + self.path_words() / 2

    def decision_range(self) -> tuple[float, float] | None:
        """What a decision can cost, where that is declared."""
        return None

    def floor(self) -> float:
        """The least that an entry of a cost vector may be."""
        return -np.inf

    def usual_costs(self) -> Floats | None:
        """The cost vector that opponents start from, where the game has one."""
        return None

    def sway(self) -> float:
        """The most by which adding from 0 to 1 to each cost can favour a decision over another."""
        return 1.0

    def best(self, costs: Floats) -> str | list[int]:
        """The cheapest decision, by name or as a path's edges."""
        return self.decision_names()[int(costs.argmin())]

    def vector(self, costs: list[float], *place: str | int) -> Floats:
        """A cost vector from a definition, checked."""
        if len(costs) != self.dimension():
            cause = f"it has {len(costs)} costs, but the game has {self.dimension()}"
            raise InvalidError(cause, *place)
        vector = np.array(costs, np.float64)
        if vector.min() < self.floor():
            edge = int(np.argmax(vector < self.floor()))
            raise InvalidError("an edge cannot have a negative cost", *place, edge)
        return vector

    def views(self, noise: float = 0.0, turns: int | None = None) -> tuple[SeatView, SeatView]:
        if noise:
            raise InvalidError("a cost game has no noise: use random costs instead", "noise")
        # To the decider, the opponent has one nameless action, so automata fit as they are.
        decider = SeatView(
            self, ROW, self.decision_names(), ("",), None, self.decision_range(), 0, turns
        )
        return decider, SeatView(self, COLUMN, (), (), None, None, 0, turns)

    def match_state(self, noise: float) -> MatchState:
        unpacked = self.referee()
        if self.cost_range:
            unpacked.low, unpacked.high = self.cost_range
        referee, nothing = pack(unpacked), np.empty(0)
        row, column = (
            Seat(actions=actions, noise=0, losses=nothing, expected_losses=nothing, referee=referee)
            for actions in (len(self.decision_names()), 1)
        )
        return MatchState(row=row, column=column, counts=np.empty(0, np.int64), subtotals=nothing)

    def nanoseconds(self) -> float:
        return 10 + self.dimension() / 5


def cost_game(view: SeatView) -> CostGame:
    if not isinstance(view.game, CostGame):
        raise InvalidError("this kind of strategy plays only cost games")
    return view.game
