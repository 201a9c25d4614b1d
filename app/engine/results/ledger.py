"""What regret is computed from: sums over a pairing's matches, kept as each match ends.

A learner's account is the loss of each match's best expert, and three values for each expert: its
turns followed, its loss on those, and the loss of its advice on all turns. Then come the learner's
`Gap` to each match's best expert and, in a cost game, its gap to each expert's advice.

A cost game's account is the changes of leader, the cost of each match's best fixed decision, what
bounds are stated in, and the cost vector. Then come the gap to that decision, and the `Groups`.
"""

from bisect import bisect_left
from dataclasses import dataclass, fields

import numpy as np

from app.engine.kernels import Floats, Ints
from app.engine.results.bounds import BoundInputs
from app.engine.results.scores import COSTS, runs


@dataclass(frozen=True)
class Gap:
    """How much more a player lost than a baseline, and how that varied. Each array is by tile.

    A match's gap per turn is weighted by the square of its turns, as the error of a ratio of sums
    requires. All are NaN in a tile that was stored without gaps.
    """

    total: Floats
    weight: Floats
    mean: Floats
    squares: Floats
    """The weighted sum of squares around the mean."""


@dataclass(frozen=True)
class Groups:
    """The matches of a player without experts, dealt into a few groups in each tile.

    Which decision is best on average is known only when all tiles are in, so no gap to it can be
    kept. A cost vector for every match would outgrow the histories.
    """

    turns: Floats
    paid: Floats
    cost_sums: Floats
    """A row for each group."""


HEAD_WORDS, GAP_WORDS = 2 + len(fields(BoundInputs)), len(fields(Gap))
# A tile has as many groups as fit in so many words, within these limits.
_GROUP_WORDS, _FEWEST_GROUPS, _MOST_GROUPS = 2**14, 2, 32


def group_words(dimension: int) -> int:
    width = 2 + dimension
    return min(max(_GROUP_WORDS, _FEWEST_GROUPS * width), _MOST_GROUPS * width)


@dataclass(frozen=True)
class LearnerAccount:
    best_loss: float
    turns_followed: Floats
    loss_followed: Floats
    advice_loss: Floats
    to_best: Gap
    to_advice: list[Gap]

    @staticmethod
    def size(experts: Ints) -> Ints:
        return (1 + 3 * experts + GAP_WORDS * (1 + experts)) * (experts > 0)

    @staticmethod
    def read(accounts: Floats) -> "LearnerAccount":
        """From one tile's account, or a row for each tile."""
        tiles = np.atleast_2d(accounts)
        experts = (tiles.shape[1] - 1 - GAP_WORDS) // (3 + GAP_WORDS)
        sums, gaps = np.split(tiles, [1 + 3 * experts], axis=1)
        total = sums.sum(axis=0)
        to_best, *to_advice = (Gap(*gap) for gap in gaps.T.reshape(-1, GAP_WORDS, len(tiles)))
        followed, loss_followed, advice_loss = total[1:].reshape(-1, 3).T
        return LearnerAccount(
            float(total[0]), followed, loss_followed, advice_loss, to_best, to_advice
        )


@dataclass(frozen=True)
class CostAccount:
    changes: float
    best_cost: float
    inputs: BoundInputs
    cost_sums: Floats
    to_best: Gap
    groups: Groups

    @staticmethod
    def size(dimension: int) -> int:
        return dimension and HEAD_WORDS + dimension + GAP_WORDS + group_words(dimension)

    @staticmethod
    def read(accounts: Floats) -> "CostAccount":
        """From one tile's account, or a row for each tile."""
        tiles = np.atleast_2d(accounts)
        words = tiles.shape[1]
        dimension = bisect_left(range(words), words, key=CostAccount.size)
        sums, gap, room = np.split(
            tiles, [HEAD_WORDS + dimension, HEAD_WORDS + dimension + GAP_WORDS], axis=1
        )
        total, width = sums.sum(axis=0), 2 + dimension
        changes, best_cost, *inputs = total[:HEAD_WORDS].tolist()
        groups = room[:, : room.shape[1] // width * width].reshape(len(tiles), -1, width)
        groups = groups[groups[:, :, 0] > 0]
        return CostAccount(
            changes,
            best_cost,
            BoundInputs(*inputs),
            total[HEAD_WORDS:],
            Gap(*gap.T),
            Groups(groups[:, 0], groups[:, 1], groups[:, 2:]),
        )


def widened(ledger: Floats, account_starts: Ints) -> tuple[Floats, Ints]:
    """A ledger whose accounts end before their gaps, with NaN for all that they lack."""
    if not len(ledger):
        return ledger, account_starts
    before = np.diff(account_starts).reshape(-1, 3)
    sizes = LearnerAccount.size(before // 3)
    cost_words = int(before[0, COSTS])
    sizes[:, COSTS] = CostAccount.size(cost_words - HEAD_WORDS) if cost_words else 0
    starts = np.cumsum(np.append(0, sizes))
    account, place = runs(before.ravel())
    wide = np.full(starts[-1], np.nan)
    wide[starts[account] + place] = ledger
    return wide, starts
