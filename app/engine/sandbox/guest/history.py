"""Spares a call the copying of a long history, by reusing lists that the program has let go of.

A program may add to a list's end unannounced. Before any other change (see `changes`) the list is
given up to it, so the first items of the lists held here are always true.
"""

from sys import getrefcount

# What `getrefcount` gives for a list that only its attribute holds.
UNHELD = 2


class History:
    """One player's actions. `shown` is the list that the last call was given."""

    __slots__ = ("_spare_length", "shown", "spare")

    def __init__(self) -> None:
        self.shown: list[str] = []
        # A program that keeps each list until it gets the next is served by two in turn.
        self.spare: list[str] = []
        self._spare_length = 0

    def renew(self, length: int) -> None:
        """Make `shown` a list of the first `length` actions that nothing else refers to."""
        if getrefcount(self.shown) > UNHELD:
            if getrefcount(self.spare) > UNHELD:
                self.spare, self._spare_length = [], 0
            self.spare[self._spare_length :] = self.shown[self._spare_length : length]
            self.shown, self.spare, self._spare_length = self.spare, self.shown, length
        del self.shown[length:]

    def give_up(self, length: int) -> None:
        """Leave the program every list that it has been given."""
        self.shown, self.spare, self._spare_length = self.shown[:length], [], 0
