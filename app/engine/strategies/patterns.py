"""Tables whose keys are recent actions, joined by commas, with `*` for any action."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from app import limits
from app.engine.games import SeatView
from app.engine.kernels import Ints
from app.engine.strategies.choices import mixed
from app.engine.strategies.tabular import Lottery
from app.errors import InvalidError, at
from app.fields import Choice

MISSING = -1


@dataclass(frozen=True)
class Recall:
    """The last few actions of each side: the strategy's own and then the opponent's."""

    view: SeatView
    own_depth: int
    their_depth: int

    @property
    def axes(self) -> list[tuple[str, ...]]:
        return [self.view.actions] * self.own_depth + [self.view.their_actions] * self.their_depth

    def replies(
        self, table: Mapping[str, Choice], default: Lottery | None
    ) -> tuple[list[Lottery], Ints]:
        """The distinct replies, and which of them each history gets. The fewest `*` win."""
        shape = tuple(map(len, self.axes))
        regions = {key: self._region(key) for key in table}
        chosen = np.full(shape, MISSING, np.int64)
        limits.TRANSITIONS.check(sum(chosen[region].size for region in regions.values()))
        stars = np.full(shape, math.inf)
        numbers: dict[Hashable, int] = {}
        replies: list[Lottery] = []
        for key in sorted(table, key=lambda key: (regions[key].count(slice(None)), key)):
            region, vagueness = regions[key], regions[key].count(slice(None))
            with at(key):
                reply = mixed(table[key], self.view)
                frozen = reply if isinstance(reply, int) else (*reply, *reply.values())
                number = numbers.setdefault(frozen, len(replies))
                if np.any((stars[region] == vagueness) & (chosen[region] != number)):
                    raise InvalidError(
                        "a key with as many '*' gives another reply to some of the same "
                        "histories: add a more specific key for those"
                    )
            if number == len(replies):
                replies.append(reply)
            chosen[region] = np.where(chosen[region] == MISSING, number, chosen[region])
            stars[region] = np.minimum(stars[region], vagueness)
        if len(gaps := np.argwhere(chosen == MISSING)):
            if default is None:
                key = ",".join(names[i] for names, i in zip(self.axes, gaps[0], strict=True))
                raise InvalidError(f"there is no entry for {key!r}: add one, or a default")
            chosen[chosen == MISSING] = len(replies)
            replies.append(default)
        return replies, chosen

    def _region(self, key: str) -> tuple[int | slice, ...]:
        names, depth = key.split(","), self.own_depth + self.their_depth
        if len(names) != depth:
            raise InvalidError(
                f"a key lists {self.own_depth} of its own actions and then {self.their_depth} of "
                f"the opponent's, with commas between; this one lists {len(names)}",
                key,
            )
        finders = [self.view.action] * self.own_depth + [self.view.their_action] * self.their_depth
        with at(key):
            return tuple(
                slice(None) if name == "*" else find(name)
                for name, find in zip(names, finders, strict=True)
            )
