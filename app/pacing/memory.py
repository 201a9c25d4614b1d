"""The memory that a process's tasks may hold, all together."""

import threading
from collections import Counter
from dataclasses import dataclass

MIB = 2**20


@dataclass(eq=False)
class Holder:
    owner: str
    size: int = 0


class Budget:
    """Half is shared, and the other half is lent whole to one holder at a time.

    The loan covers any size, so a holder that waits for more is sure to get it. In the shared
    half, an owner always leaves more free than it holds, so small requests find room.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self._lock = threading.Lock()
        self._shared: Counter[str] = Counter()
        self._borrowers: list[Holder] = []
        """The first has the lent half, and the others wait for it."""

    @property
    def most(self) -> int:
        """For one task."""
        return self.size // 2

    @property
    def held(self) -> int:
        with self._lock:
            return self._shared.total() + sum(
                min(holder.size, self.most) for holder in self._borrowers[:1]
            )

    def share_of(self, owner: str) -> int:
        """What one of its holders can have in the shared half, once its others are small."""
        with self._lock:
            return (self.most - self._shared.total() + self._shared[owner]) // 4

    def is_within_share(self, holder: Holder, size: int) -> bool:
        """Whether its owner would stay within that share, or holds less than this besides."""
        owned = self._shared[holder.owner] - holder.size
        return owned < size or owned + size <= self.share_of(holder.owner)

    def resize(self, holder: Holder, size: int, may_borrow: bool = True) -> bool:
        """Says whether it was granted. If not, ask again later. Less is always granted."""
        with self._lock:
            has_loan = holder in self._borrowers[:1]
            shared = 0 if has_loan else holder.size
            if not size or size <= shared or self._fits(holder.owner, size, shared):
                self._count(holder.owner, size - shared)
                self._stop_borrowing(holder)
            elif not has_loan:
                if may_borrow and holder not in self._borrowers:
                    self._borrowers.append(holder)
                    if len(self._borrowers) == 1:
                        self._lend()
                if holder not in self._borrowers[:1]:
                    return False
            holder.size = size
            return True

    def settle(self, holder: Holder, size: int) -> None:
        """For memory that is in use already, and may be for long. It ends any loan."""
        with self._lock:
            self._count(holder.owner, size - (0 if holder in self._borrowers[:1] else holder.size))
            self._stop_borrowing(holder)
            holder.size = size

    def _fits(self, owner: str, size: int, shared: int) -> bool:
        free, owned = self.most - self._shared.total() + shared, self._shared[owner] - shared
        return owned + 3 * size <= free

    def _count(self, owner: str, change: int) -> None:
        self._shared[owner] += change
        if not self._shared[owner]:
            del self._shared[owner]

    def _lend(self) -> None:
        self._count(self._borrowers[0].owner, -self._borrowers[0].size)

    def _stop_borrowing(self, holder: Holder) -> None:
        if holder in self._borrowers:
            had_loan = holder is self._borrowers[0]
            self._borrowers.remove(holder)
            if had_loan and self._borrowers:
                self._lend()


budget = Budget(1024 * MIB)
