"""What regret is computed from: sums over a pairing's matches, kept as each match ends.

A learner's entry is the loss of each match's best expert, and then three values for each expert:
its turns followed, its loss on those, and the loss of its advice on all turns. A cost game's entry
is the changes of decision, the cost of each match's best fixed decision, and the cost vector.
"""

from dataclasses import dataclass

from app.engine.compiler import inlined
from app.engine.games.problem import best_decision, price, problem_of
from app.engine.learners.panel import Panel, keep_books, least
from app.engine.lowering import view
from app.engine.seat import Board, Seat
from app.engine.structs import Floats, Ints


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
    cost_sums: Floats

    @staticmethod
    def size(dimension: int) -> int:
        return 2 + dimension

    @staticmethod
    def read(entry: Floats) -> "CostEntry":
        return CostEntry(float(entry[0]), float(entry[1]), entry[2:])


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
def _enter_costs(entry: Floats, copies: int, seat: Seat) -> None:
    problem = problem_of(seat)
    sums = problem.sums
    entry[0] += copies * problem.changes
    entry[1] += copies * price(problem, best_decision(problem, sums, problem.path), sums)
    for index in range(len(sums)):
        entry[2 + index] += copies * sums[index]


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
        _enter_costs(ledger[entries[2] :], copies, board.row)
