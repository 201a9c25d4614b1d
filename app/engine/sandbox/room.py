"""The memory of the interpreters that are open at once."""

import math

from app.pacing import Holding


class CrowdedError(Exception):
    """The matches need more than their room, and must begin again, fewer at a time."""


class Room:
    """In one that `can_shrink`, an interpreter that does not fit raises `CrowdedError`.

    In any other, it is built again for every move, which is slow but plays the same.
    """

    def __init__(self, most: float = math.inf, planned: int = 0, can_shrink: bool = False) -> None:
        self._most, self._can_shrink = most, can_shrink
        self._holding, self._used = Holding(planned), 0

    def take(self, amount: int) -> bool:
        """Says whether it may be kept between moves."""
        needed = self._used + amount
        if needed > self._holding.size:
            if not self._can_shrink:
                self._holding.resize(needed)
            elif needed > self._most or not self._holding.grow_at_once(needed):
                raise CrowdedError
        self._used = needed
        return needed <= self._most

    def give_back(self, amount: int) -> None:
        self._used -= amount

    def close(self) -> None:
        self._holding.resize(0)
