"""What the engine needs from a game, and what a strategy sees of it from one seat."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Final, Literal, Self, cast

import numpy as np

from app.engine.kernels import Floats, MatchState
from app.errors import InvalidError
from app.fields import Model

ROW, COLUMN = 0, 1
SeatName = Literal["row", "column"]
SEATS: Final = ("row", "column")


def listing(names: tuple[str, ...], most: int = 12) -> str:
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


@dataclass
class Built:
    """What has been built for a seat so far, counted as it goes so that a refusal comes early."""

    blueprints: dict[int, Any] = field(default_factory=dict)
    """By the identity of their definition, so that a shared expert is built once."""
    bytes: int = 0
    strategies: int = 0


@dataclass(frozen=True)
class SeatView:
    """One seat of a game, as a strategy sees it while it is being built."""

    game: "Game"
    side: int
    actions: tuple[str, ...]
    their_actions: tuple[str, ...]
    payoffs: Floats | None
    """At `[mine, theirs]`, my payoff and then theirs. None in a cost game."""
    loss_range: tuple[float, float] | None
    noise: float = 0.0
    turns: int | None = None
    """None when the end is random."""
    built: Built = field(default_factory=Built)

    @classmethod
    def of_actions(cls, mine: list[str], theirs: list[str]) -> Self:
        """A seat in no game in particular, of which only the actions are known."""
        own, other = (tuple(dict.fromkeys(names)) for names in (mine, theirs))
        payoffs = np.broadcast_to(0.0, (len(own), len(other), 2))
        return cls(cast("Game", None), ROW, own, other, payoffs, None)

    @property
    def reveals_costs(self) -> bool:
        return self.payoffs is None and self.side == COLUMN

    def matrix(self) -> Floats:
        if self.payoffs is None:
            raise InvalidError("this kind of strategy plays only matrix games")
        return self.payoffs

    @cached_property
    def _indices(self) -> tuple[dict[str, int], ...]:
        sides = (self.actions, self.their_actions)
        return tuple({name: index for index, name in enumerate(names)} for names in sides)

    def action(self, name: str) -> int:
        if name not in self._indices[0]:
            known = listing(self.actions)
            raise InvalidError(f"there is no action {name!r}: this seat's actions are {known}")
        return self._indices[0][name]

    def their_action(self, name: str) -> int:
        self.matrix()
        if name not in self._indices[1]:
            known = listing(self.their_actions)
            raise InvalidError(f"the opponent has no action {name!r}: its actions are {known}")
        return self._indices[1][name]

    @cached_property
    def cooperative(self) -> str | None:
        """C, or else the one of two common actions that both players would rather both took."""
        if "C" in self.actions:
            return "C"
        if self.payoffs is None or len(self.actions) != 2 or self.actions != self.their_actions:
            return None
        lead = self.payoffs[0, 0] - self.payoffs[1, 1]
        return (
            self.actions[0] if np.all(lead > 0) else self.actions[1] if np.all(lead < 0) else None
        )

    @cached_property
    def as_dilemma(self) -> Self:
        """This view with its cooperative action called C, and the other D."""
        if {"C", "D"} & set(self.actions):
            return self
        if self.cooperative is None:
            raise InvalidError(
                "it cooperates and defects, so it needs actions C and D, or two common actions of "
                f"which both players prefer one; this seat has {listing(self.actions)}"
            )
        names = tuple("C" if name == self.cooperative else "D" for name in self.actions)
        return replace(self, actions=names, their_actions=names)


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

    def dimension(self) -> int:
        """The length of the cost vector that each turn reveals, if any."""
        return 0

    def bytes_per_turn(self) -> float:
        """The most that a turn's history takes, beside its actions."""
        return 0

    def path_words(self) -> int:
        """The most that a turn's decision takes, where it is a path."""
        return 0
