"""What regret is computed from: sums over a pairing's matches, kept as each match ends.

A learner's entry is the loss of each match's best expert, and then three values for each expert:
its turns followed, its loss on those, and the loss of its advice on all turns. A cost game's entry
is the changes of leader, the cost of each match's best fixed decision, what bounds are stated in,
and the cost vector.
"""

import math
from dataclasses import dataclass, fields

from app.engine.compiler import inlined
from app.engine.games.problem import best_in_hindsight, price, problem_of
from app.engine.learners.course import Course
from app.engine.learners.leader import Race, absorb, mass_of, widest_gap
from app.engine.learners.panel import Panel, keep_books, least
from app.engine.lowering import view
from app.engine.seat import Board, Seat, State
from app.engine.structs import Floats, Ints

_HEAD = 2 + len(fields(Course))


@dataclass(frozen=True)
class LearnerEntry:
    best_loss: float
    turns_followed: Floats
    loss_followed: Floats
    advice_loss: Floats

    @staticmethod
    def size(experts: Ints) -> Ints:
        return (1 + 3 * experts) * (experts > 0)

    @staticmethod
    def read(entry: Floats) -> "LearnerEntry":
        return LearnerEntry(float(entry[0]), *entry[1:].reshape(-1, 3).T)


@dataclass(frozen=True)
class CostEntry:
    changes: float
    best_cost: float
    course: Course
    cost_sums: Floats

    @staticmethod
    def size(dimension: int) -> int:
        return _HEAD + dimension

    @staticmethod
    def read(entry: Floats) -> "CostEntry":
        changes, best_cost, *course = entry[:_HEAD].tolist()
        return CostEntry(changes, best_cost, Course(*course), entry[_HEAD:])


@inlined
def _enter_learner(entry: Floats, copies: int, panel: Panel, seat: Seat) -> None:
    # No step follows the last turn, so nothing has entered it yet.
    keep_books(panel, seat)
    entry[0] += copies * panel.totals[least(panel.totals)]
    for expert in range(len(panel.totals)):
        entry[1 + 3 * expert] += copies * panel.turns_followed[expert]
        entry[2 + 3 * expert] += copies * panel.loss_followed[expert]
        entry[3 + 3 * expert] += copies * panel.totals[expert]


@inlined
def _enter_costs(entry: Floats, copies: int, board: Board, player: Ints, has_experts: bool) -> None:
    seat = board.row
    problem, turns = problem_of(seat), float(seat.turn)
    sums, changes = problem.sums, float(problem.changes)
    last_cost = price(problem, seat.mine, sums)
    best_cost = price(problem, best_in_hindsight(problem), sums)
    overtaken = last_cost > best_cost

    span = excess = mass = calls = allowance = 0.0
    if has_experts:
        panel = view(player, 0, Panel)
        low, high = panel.low, panel.high
        for loss in panel.losses:
            low, high = min(low, loss), max(high, loss)
        span, excess = high - low, max(board.paid + board.carry - low * turns, 0.0)
        overtaken = panel.totals[panel.followed] > panel.totals[least(panel.totals)]
    if view(player, 0, State).step == problem.leader:
        race = view(player, 0, Race)
        absorb(race, seat)
        mass, calls, allowance = mass_of(race), float(race.calls), race.allowance
        if race.asks_oracle:
            span = widest_gap(race)
        else:
            changes = float(race.changes)

    head = (
        changes,
        best_cost,
        # The fields of `Course`, in order.
        1.0,
        turns,
        calls,
        allowance,
        mass,
        excess,
        float(problem.strays),
        span,
        span * math.sqrt(turns),
        span * span * turns,
        span * (changes + overtaken),
        span * mass,
        span * excess,
    )
    for index in range(_HEAD):
        entry[index] += copies * head[index]
    for index in range(len(sums)):
        entry[_HEAD + index] += copies * sums[index]


@inlined
def close_books(
    ledger: Floats,
    entries: tuple[int, int, int],
    copies: int,
    board: Board,
    row: Ints,
    column: Ints,
) -> None:
    for side in range(2):
        if entries[side] >= 0:
            panel = view(column if side else row, 0, Panel)
            _enter_learner(
                ledger[entries[side] :], copies, panel, board.column if side else board.row
            )
    if entries[2] >= 0:
        _enter_costs(ledger[entries[2] :], copies, board, row, entries[0] >= 0)
