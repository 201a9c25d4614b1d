"""The `game` argument of a strategy."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Game:
    actions: tuple[str, ...]
    their_actions: tuple[str, ...]
    payoff: Callable[[str, str], float] = field(repr=False)
    noise: float
    turns: int | None


def not_one_of(actions: tuple[str, ...]) -> str:
    shown = ", ".join(map(repr, actions[:8]))
    return f"not one of {shown}, ..." if len(actions) > 8 else f"not one of {shown}"


def read_game(
    actions: list[str], their_actions: list[str], payoffs: str, noise: float, turns: int | None
) -> Game:
    table = array("d", bytes.fromhex(payoffs))
    rows = {name: row * len(their_actions) for row, name in enumerate(actions)}
    columns = {name: column for column, name in enumerate(their_actions)}

    # A closure, because a program could reach a table that was kept in an attribute.
    def payoff(mine: Any, theirs: Any) -> float:
        try:
            return table[rows[mine] + columns[theirs]]
        except KeyError:
            wrong, known = (theirs, columns) if mine in rows else (mine, rows)
            raise ValueError(f"{wrong!r} is {not_one_of(tuple(known))}") from None

    return Game(tuple(actions), tuple(their_actions), payoff, noise, turns)
