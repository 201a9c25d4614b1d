"""What regret is computed from: sums over a pairing's matches, kept as each match ends.

A learner's entry is the loss of each match's best expert, and three values for each expert: its
turns followed, its loss on those, and the loss of its advice on all turns. Then come the learner's
`Gap` to each match's best expert and, in a cost game, its gap to each expert's advice.

A cost game's entry is the changes of leader, the cost of each match's best fixed decision, what
bounds are stated in, and the cost vector. Then come the gap to that decision, and the `Groups`.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass, fields

import numpy as np

from app.engine.games.referee import best_in_hindsight, price, referee_of
from app.engine.kernels.compiler import inlined
from app.engine.kernels.lowering import struct_at
from app.engine.kernels.state import MatchState, Seat, State
from app.engine.kernels.structs import Floats, Ints
from app.engine.learners.leader import LeaderState, absorb, mass_of, widest_gap
from app.engine.learners.panel import Panel, keep_books, least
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


_HEAD, _GAP = 2 + len(fields(BoundInputs)), len(fields(Gap))
# A tile has as many groups as fit in so many words, within these limits.
_GROUP_WORDS, _FEWEST_GROUPS, _MOST_GROUPS = 2**14, 2, 32


def _group_words(dimension: int) -> int:
    width = 2 + dimension
    return min(max(_GROUP_WORDS, _FEWEST_GROUPS * width), _MOST_GROUPS * width)


_group_words_in_kernel = inlined(_group_words)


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
        return (1 + 3 * experts + _GAP * (1 + experts)) * (experts > 0)

    @staticmethod
    def read(accounts: Floats) -> "LearnerAccount":
        """From one tile's entry, or a row for each tile."""
        tiles = np.atleast_2d(accounts)
        experts = (tiles.shape[1] - 1 - _GAP) // (3 + _GAP)
        sums, gaps = np.split(tiles, [1 + 3 * experts], axis=1)
        total = sums.sum(axis=0)
        to_best, *to_advice = (Gap(*gap) for gap in gaps.T.reshape(-1, _GAP, len(tiles)))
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
        return _HEAD + dimension + _GAP + _group_words(dimension)

    @staticmethod
    def read(accounts: Floats) -> "CostAccount":
        """From one tile's entry, or a row for each tile."""
        tiles = np.atleast_2d(accounts)
        words = tiles.shape[1]
        dimension = bisect_left(range(words), words, key=CostAccount.size)
        sums, gap, room = np.split(tiles, [_HEAD + dimension, _HEAD + dimension + _GAP], axis=1)
        total, width = sums.sum(axis=0), 2 + dimension
        changes, best_cost, *inputs = total[:_HEAD].tolist()
        groups = room[:, : room.shape[1] // width * width].reshape(len(tiles), -1, width)
        groups = groups[groups[:, :, 0] > 0]
        return CostAccount(
            changes,
            best_cost,
            BoundInputs(*inputs),
            total[_HEAD:],
            Gap(*gap.T),
            Groups(groups[:, 0], groups[:, 1], groups[:, 2:]),
        )


def widened(ledger: Floats, account_starts: Ints) -> tuple[Floats, Ints]:
    """A ledger whose entries end before their gaps, with NaN for all that they lack."""
    if not len(ledger):
        return ledger, account_starts
    before = np.diff(account_starts).reshape(-1, 3)
    sizes = LearnerAccount.size(before // 3)
    cost_words = int(before[0, COSTS])
    sizes[:, COSTS] = CostAccount.size(cost_words - _HEAD) if cost_words else 0
    starts = np.cumsum(np.append(0, sizes))
    account, place = runs(before.ravel())
    wide = np.full(starts[-1], np.nan)
    wide[starts[account] + place] = ledger
    return wide, starts


@inlined
def _enter_gap(gap: Floats, copies: int, amount: float, turns: float) -> None:
    """Welford's update, in which equal matches leave the squares at exactly 0."""
    rate, weight = amount / turns, copies * turns * turns
    step = rate - gap[2]
    gap[0] += copies * amount
    gap[1] += weight
    gap[2] += step * (weight / gap[1])
    gap[3] += weight * step * (rate - gap[2])


@inlined
def _enter_learner(account: Floats, copies: int, panel: Panel, seat: Seat) -> None:
    # No step follows the last turn, so nothing has entered it yet.
    keep_books(panel, seat)
    experts, best = len(panel.totals), panel.totals[least(panel.totals)]
    account[0] += copies * best
    # Summed as the advice was, so that the gap to an expert who was always followed is exactly 0.
    loss = 0.0
    for expert in range(experts):
        account[1 + 3 * expert] += copies * panel.turns_followed[expert]
        account[2 + 3 * expert] += copies * panel.loss_followed[expert]
        account[3 + 3 * expert] += copies * panel.totals[expert]
        loss += panel.loss_followed[expert]
    gaps, turns = account[1 + 3 * experts :], float(seat.turn)
    _enter_gap(gaps, copies, loss - best, turns)
    if len(seat.referee):
        for expert in range(experts):
            _enter_gap(gaps[_GAP * (1 + expert) :], copies, loss - panel.totals[expert], turns)


@inlined
def _enter_group(
    groups: Floats, match: int, copies: int, turns: float, paid: float, sums: Floats
) -> None:
    width = 2 + len(sums)
    group = groups[match % (_group_words_in_kernel(len(sums)) // width) * width :]
    group[0] += copies * turns
    group[1] += copies * paid
    for index in range(len(sums)):
        group[2 + index] += copies * sums[index]


@inlined
def _enter_costs(
    account: Floats, copies: int, match_state: MatchState, player: Ints, has_experts: bool
) -> None:
    seat = match_state.row
    referee, turns = referee_of(seat), float(seat.turn)
    sums, changes = referee.sums, float(referee.changes)
    last_cost = price(referee, seat.mine, sums)
    best_cost = price(referee, best_in_hindsight(referee), sums)
    overtaken = last_cost > best_cost

    span = excess = mass = calls = allowance = 0.0
    if has_experts:
        panel = struct_at(player, 0, Panel)
        low, high = panel.low, panel.high
        for loss in panel.losses:
            low, high = min(low, loss), max(high, loss)
        span, excess = high - low, max(match_state.paid + match_state.carry - low * turns, 0.0)
        overtaken = panel.totals[panel.followed] > panel.totals[least(panel.totals)]
    if struct_at(player, 0, State).step == referee.leader:
        leader = struct_at(player, 0, LeaderState)
        absorb(leader, seat)
        mass, calls, allowance = mass_of(leader), float(leader.calls), leader.allowance
        if leader.asks_oracle:
            span = widest_gap(leader)
        else:
            changes = float(leader.changes)

    # A decision that never changed is priced as the best is, so the best has a gap of exactly 0.
    paid = match_state.paid + match_state.carry if referee.changes else last_cost
    gap = account[_HEAD + len(sums) :]
    _enter_gap(gap, copies, paid - best_cost, turns)
    if not has_experts:
        earlier_matches = int(account[2])
        _enter_group(gap[_GAP:], earlier_matches, copies, turns, paid, sums)

    head = (
        changes,
        best_cost,
        # The fields of `BoundInputs`, in order.
        1.0,
        turns,
        calls,
        allowance,
        mass,
        excess,
        float(referee.strays),
        span,
        span * math.sqrt(turns),
        span * span * turns,
        span * (changes + overtaken),
        span * mass,
        span * excess,
    )
    for index in range(_HEAD):
        account[index] += copies * head[index]
    for index in range(len(sums)):
        account[_HEAD + index] += copies * sums[index]


@inlined
def close_books(
    ledger: Floats,
    accounts: tuple[int, int, int],
    copies: int,
    match_state: MatchState,
    row: Ints,
    column: Ints,
) -> None:
    for side in range(2):
        if accounts[side] >= 0:
            panel = struct_at(column if side else row, 0, Panel)
            _enter_learner(
                ledger[accounts[side] :],
                copies,
                panel,
                match_state.column if side else match_state.row,
            )
    if accounts[2] >= 0:
        _enter_costs(ledger[accounts[2] :], copies, match_state, row, accounts[0] >= 0)
