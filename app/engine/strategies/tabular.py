"""The kernel of every kind that is a probabilistic automaton underneath."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse

from app import limits
from app.engine.definitions import Blueprint, Strategy
from app.engine.games import SeatView
from app.engine.kernels import Ints, Kernel, Seat, SharedInts, State, draw_bits, inlined, scaled
from app.engine.strategies.machine import Machine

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
class StateTable:
    """An automaton by indices. It pays only for the parts of an outcome that it looks at."""

    start: Lottery
    play: Sequence[Lottery]
    next: Sequence[Sequence[Lottery]]
    """For each state, by own action if it sees that, and within it by the opponent's likewise."""
    sees_own: bool = False
    sees_theirs: bool = False

    def strides(self, view: SeatView) -> tuple[int, int]:
        width = len(view.their_actions) if self.sees_theirs else 1
        return width * self.sees_own, int(self.sees_theirs)

    def machine(self, view: SeatView) -> Machine:
        states, mine, theirs = len(self.play), len(view.actions), len(view.their_actions)
        limits.ANALYSIS_SIZE.check(states * mine * theirs)
        own_stride, their_stride = self.strides(view)
        cells = np.add.outer(np.arange(mine) * own_stride, np.arange(theirs) * their_stride)
        rows = np.add.outer(np.arange(states) * len(self.next[0]), cells).ravel()
        moves = _matrix([target for targets in self.next for target in targets], states)
        limits.ANALYSIS_SIZE.check(np.diff(moves.indptr)[rows].sum())
        start = _matrix([self.start], states).toarray()[0]
        return Machine(start, _matrix(self.play, mine).toarray(), moves[rows])


def _matrix(rows: Sequence[Lottery], columns: int) -> sparse.csr_array:
    indices = np.fromiter(
        chain.from_iterable(row if isinstance(row, dict) else (row,) for row in rows), np.int32
    )
    values = np.fromiter(
        chain.from_iterable(row.values() if isinstance(row, dict) else (1,) for row in rows), float
    )
    counts = [len(row) if isinstance(row, dict) else 1 for row in rows]
    starts = np.cumsum([0, *counts], dtype=np.int32)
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


class TabularState(State):
    """A state's row in `table` has a cell for each outcome: the next state's row, and its action.

    A negative number points at a lottery: a count of slots, each a threshold and two cells.
    """

    row: int
    own_stride: int
    their_stride: int
    table: SharedInts


@inlined
def _draw(table: Ints, lottery: int, seat: Seat) -> np.uint64:
    """Walker's alias method: the draw picks a slot, and then one of the slot's two cells."""
    bits, start = draw_bits(seat), np.uint64(-lottery)
    slot = start + np.uint64(1 + 5 * scaled(bits >> 32, table[start]))
    return slot + np.uint64(1 + 2 * (bits & 0xFFFFFFFF >= table[slot]))


@Kernel
def step(me: TabularState, seat: Seat, learn: bool, mine: int, theirs: int) -> int:
    # An unsigned index spares numba's test for a negative one, in the hottest lines of all.
    table, one = me.table, np.uint64(1)
    cell = np.uint64(me.row + mine * me.own_stride + theirs * me.their_stride)
    row, action = table[cell], table[cell + one]
    if row < 0:
        cell = _draw(table, row, seat)
        row, action = table[cell], table[cell + one]
    me.row = row
    return int(action if action >= 0 else table[_draw(table, action, seat) + one])


def _table(state_table: StateTable) -> tuple[Ints, int]:
    """The rows, a cell for the start, and the lotteries. Also the place of that cell."""
    targets = [*chain.from_iterable(state_table.next), state_table.start]
    width, lotteries = 2 * len(state_table.next[0]), list[int]()
    placed: dict[tuple[int, Callable[[int], tuple[int, int]]], int] = {}

    def place(choice: dict[int, float], cell_of: Callable[[int], tuple[int, int]]) -> int:
        if (id(choice), cell_of) not in placed:
            placed[id(choice), cell_of] = -(2 * len(targets) + len(lotteries))
            lotteries.append(len(choice))
            for share, first, second in _slots(choice):
                lotteries.extend((round(share * 2**32), *cell_of(first), *cell_of(second)))
        return placed[id(choice), cell_of]

    def of_action(action: int) -> tuple[int, int]:
        return 0, action

    plays = [play if isinstance(play, int) else place(play, of_action) for play in state_table.play]
    of_state = [(state * width, play) for state, play in enumerate(plays)].__getitem__
    cells = [
        of_state(each) if isinstance(each, int) else (place(each, of_state), 0) for each in targets
    ]
    return np.array([*chain.from_iterable(cells), *lotteries], np.int64), 2 * len(targets) - 2


class Adaptable(Strategy):
    adapt: bool = False
    """Read C and D as the cooperative action and the other one, whatever the game calls them."""

    def adapted(self, view: SeatView) -> SeatView:
        return view.as_dilemma if self.adapt else view


class Tabular(Adaptable):
    @abstractmethod
    def state_table(self, view: SeatView) -> StateTable: ...

    def machine(self, view: SeatView) -> Machine:
        return self.state_table(self.adapted(view)).machine(view)

    def blueprint(self, view: SeatView) -> Blueprint:
        state_table = self.state_table(self.adapted(view))
        table, start = _table(state_table)
        own, their = (2 * stride for stride in state_table.strides(view))
        # Before the first turn both actions are -1, which leads from this row to the start's cell.
        state = TabularState(
            row=start + own + their, own_stride=own, their_stride=their, table=table
        )
        draws = len(table) > start + 2
        return Blueprint(step, state, draws, nanoseconds=3 if draws else 1.5, watches=False)
