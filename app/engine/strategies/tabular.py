"""The kernel of every kind that is a probabilistic automaton underneath."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from app import limits
from app.engine.blueprint import Blueprint, Strategy
from app.engine.compiler import Kernel, inlined
from app.engine.randomness import draw_bits, scaled
from app.engine.role import Role
from app.engine.seat import Seat, State
from app.engine.strategies.machine import Machine
from app.engine.structs import Ints, SharedInts

Lottery = int | dict[int, float]
"""An index, or the chance of each of several."""


def lottery(choice: str | dict[str, float], index: Callable[[str], int]) -> Lottery:
    if isinstance(choice, str):
        return index(choice)
    return chances({index(name): chance for name, chance in choice.items()})


def chances(weights: dict[int, float]) -> Lottery:
    """The lottery with these weights. A sure thing is just its index, and draws nothing."""
    possible = {index: weight for index, weight in sorted(weights.items()) if weight > 0}
    if len(possible) == 1:
        return next(iter(possible))
    total = sum(possible.values())
    return {index: weight / total for index, weight in possible.items()}


@dataclass(frozen=True)
class Rules:
    """An automaton by indices. It pays only for the parts of an outcome that it looks at."""

    start: Lottery
    play: Sequence[Lottery]
    next: Sequence[Sequence[Lottery]]
    """For each state, by own action if it sees that, and within it by the opponent's likewise."""
    sees_own: bool = False
    sees_theirs: bool = False

    def strides(self, role: Role) -> tuple[int, int]:
        width = len(role.their_actions) if self.sees_theirs else 1
        return width * self.sees_own, int(self.sees_theirs)

    def machine(self, role: Role) -> Machine:
        states, mine, theirs = len(self.play), len(role.actions), len(role.their_actions)
        limits.ANALYSIS_SIZE.check(states * mine * theirs)
        own_stride, their_stride = self.strides(role)
        cells = np.add.outer(np.arange(mine) * own_stride, np.arange(theirs) * their_stride)
        rows = np.add.outer(np.arange(states) * len(self.next[0]), cells).ravel()
        moves = _matrix([target for targets in self.next for target in targets], states)
        limits.ANALYSIS_SIZE.check(np.diff(moves.indptr)[rows].sum())
        start = _matrix([self.start], states).toarray()[0]
        return Machine(start, _matrix(self.play, mine).toarray(), moves[rows])


def _matrix(rows: Sequence[Lottery], columns: int) -> sparse.csr_array:
    odds = [row if isinstance(row, dict) else {row: 1.0} for row in rows]
    values = np.array([chance for row in odds for chance in row.values()])
    indices = np.array([index for row in odds for index in row])
    starts = np.cumsum([0, *map(len, odds)])
    return sparse.csr_array((values, indices, starts), shape=(len(rows), columns))


def _slots(choice: dict[int, float]) -> Iterator[tuple[float, int, int]]:
    """Equally likely slots, each split between two indices: the first's share, and the two."""
    shares = {index: chance * len(choice) for index, chance in choice.items()}
    short = [index for index, share in shares.items() if share < 1]
    ample = [index for index, share in shares.items() if share >= 1]
    while short and ample:
        index, donor = short.pop(), ample.pop()
        yield shares[index], index, donor
        shares[donor] -= 1 - shares[index]
        (short if shares[donor] < 1 else ample).append(donor)
    for index in short + ample:
        yield 1.0, index, index


class Position(State):
    """A state's row in `table` is its action and then its transitions, each the next row's index.

    A negative entry points at a lottery: a count of slots, each a threshold and two entries.
    """

    row: int
    own_stride: int
    their_stride: int
    table: SharedInts


@inlined
def _resolve(table: Ints, entry: int, seat: Seat) -> int:
    if entry >= 0:
        return entry
    # Walker's alias method: the draw picks a slot, and then one of the slot's two entries.
    bits, start = draw_bits(seat), np.uint64(-entry)
    slot = start + np.uint64(1 + 3 * scaled(bits >> 32, table[start]))
    return int(table[slot + np.uint64(1 + (bits & 0xFFFFFFFF >= table[slot]))])


@Kernel
def step(me: Position, seat: Seat, heed: bool, mine: int, theirs: int) -> int:
    table, row = me.table, me.row
    # An unsigned index spares numba's test for a negative one, in the hottest lines of all.
    if mine >= 0:
        row = table[np.uint64(row + 1 + mine * me.own_stride + theirs * me.their_stride)]
    me.row = row = _resolve(table, row, seat)
    return _resolve(table, table[np.uint64(row)], seat)


class Adaptable(Strategy):
    adapt: bool = False
    """Read C and D as the cooperative action and the other one, whatever the game calls them."""

    def adapted(self, role: Role) -> Role:
        return role.as_dilemma if self.adapt else role


class Tabular(Adaptable):
    @abstractmethod
    def rules(self, role: Role) -> Rules: ...

    def machine(self, role: Role) -> Machine:
        return self.rules(self.adapted(role)).machine(role)

    def blueprint(self, role: Role) -> Blueprint:
        rules = self.rules(self.adapted(role))
        width = 1 + len(rules.next[0])
        end_of_rows = width * len(rules.play)
        lotteries: list[int] = []
        placed: dict[tuple[int, int], int] = {}

        def entry(choice: Lottery, scale: int) -> int:
            if isinstance(choice, int):
                return choice * scale
            if (id(choice), scale) not in placed:
                placed[id(choice), scale] = -(end_of_rows + len(lotteries))
                lotteries.append(len(choice))
                for share, first, second in _slots(choice):
                    lotteries.extend((round(share * 2**32), first * scale, second * scale))
            return placed[id(choice), scale]

        rows: list[int] = []
        for play, targets in zip(rules.play, rules.next, strict=True):
            rows.append(entry(play, 1))
            rows.extend([entry(target, width) for target in targets])
        start = entry(rules.start, width)
        own_stride, their_stride = rules.strides(role)
        table = np.array(rows + lotteries, np.int64)
        state = Position(row=start, own_stride=own_stride, their_stride=their_stride, table=table)
        return Blueprint(
            step,
            state,
            deterministic=not lotteries,
            nanoseconds=3 if lotteries else 1.5,
            watches=False,
        )
