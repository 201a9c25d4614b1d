"""The memory of the interpreters that are open at once."""

import math

from app.pacing import Holding


class CrowdedError(Exception):
    """The matches need more than their room, and must begin again, fewer at a time."""


class Room:
    """In one that `can_shrink`, an interpreter that does not fit raises `CrowdedError`.

    In any other, it is built again for every move, which is slow but plays the same.
    """

    def __init__(self, size: float = math.inf, can_shrink: bool = False) -> None:
        self._size, self._can_shrink = size, can_shrink
        self._holding = Holding()

    def take(self, amount: int) -> bool:
        """Says whether it may be kept between moves."""
        fits = self._holding.size + amount <= self._size
        if self._can_shrink and not fits:
            raise CrowdedError
        self._holding.resize(self._holding.size + amount)
        return fits

    def give_back(self, amount: int) -> None:
        self._holding.resize(self._holding.size - amount)
