"""The match loop. It advances any set of matches by any number of turns."""

import numpy as np

from app.engine.compiler import Kernel, inlined
from app.engine.games.problem import PATHS, problem_of, settle
from app.engine.ledger import close_books
from app.engine.lowering import call, view
from app.engine.randomness import bits_at, other_action
from app.engine.seat import Board, Seat, State
from app.engine.structs import Ints, SharedFloats, SharedInts, SharedShorts, Struct, layout


class Pairing(Struct):
    """Where each side's blueprint lies in the pool, and its entry in the ledger, or -1."""

    row_start: int
    row_stop: int
    row_entry: int
    column_start: int
    column_stop: int
    column_entry: int
    cost_entry: int
    copies: int
    """How many repetitions one of its matches stands for."""


class Match(Struct):
    pairing: int
    row_key: int
    column_key: int
    turns: int
    tape_start: int
    memory_start: int
    begun: bool


class Tape(Struct):
    """A window on the turns of a batch, in which its matches lie end to end."""

    start: int
    stop: int
    row_actions: SharedShorts
    """On a graph, 1 where a turn's path is the next in `paths`, and 0 where it is repeated."""
    column_actions: SharedShorts
    row_experts: SharedShorts
    column_experts: SharedShorts
    costs: SharedFloats
    paths: SharedInts
    path_words: int = 0


class Run(Struct):
    board: SharedInts
    pool: SharedInts
    pairings: SharedInts
    matches: SharedInts
    memory: SharedInts
    """A match in play has a copy of the board here, followed by one of each blueprint."""
    totals: SharedFloats
    ledger: SharedFloats
    tape: Tape
    chosen: SharedInts
    """The matches to advance, each to the end of the tape's window or by `stride` turns."""
    stride: int


PAIRING_WORDS, MATCH_WORDS = len(layout(Pairing)), len(layout(Match))


@inlined
def _copy(source: Ints, target: Ints) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@inlined
def _finish_turn(seat: Seat) -> None:
    # Knuth's two-sum: a total is right to its last digit after any number of turns.
    total = seat.total + seat.loss
    added = total - seat.total
    seat.carry += (seat.total - (total - added)) + (seat.loss - added)
    seat.total = total
    seat.turn += 1


@inlined
def _observe(seat: Seat, mine: int, theirs: int) -> None:
    seat.mine, seat.theirs = mine, theirs
    seat.loss = seat.losses[np.uint64(theirs * seat.actions + mine)]


@inlined
def _record_costs(tape: Tape, at: np.uint64, seat: Seat, decision: int) -> None:
    changed, problem = settle(seat, decision), problem_of(seat)
    if problem.form == PATHS:
        # A window opens with a path, so that it can be read without the one before.
        decision = int(changed or at == 0)
        if decision:
            _copy(problem.path[: 1 + problem.path[0]], tape.paths[tape.path_words :])
            tape.path_words += 1 + problem.path[0]
    tape.row_actions[at], tape.costs[at] = decision, seat.loss


@inlined
def _play(match: Match, board: Board, row: State, column: State, tape: Tape, stop: int) -> None:
    row_seat, column_seat = board.row, board.column
    # Each seat's noise is decided by its own half of one draw.
    row_odds, column_odds = round(row_seat.noise * 2**32), round(column_seat.noise * 2**32)
    noise_key, shift = bits_at(match.row_key, match.column_key), match.tape_start - tape.start
    for turn in range(row_seat.turn, stop):
        at = np.uint64(shift + turn)
        row_seat.intended = mine = call(row, row_seat, turn > 0)
        column_seat.intended = theirs = call(column, column_seat, turn > 0)
        if len(row_seat.problem):
            _record_costs(tape, at, row_seat, mine)
        else:
            if row_odds | column_odds:
                bits = bits_at(noise_key, turn)
                if bits & 0xFFFFFFFF < row_odds:
                    mine = other_action(bits_at(bits, 1), mine, row_seat.actions)
                if (bits >> 32) & 0xFFFFFFFF < column_odds:
                    theirs = other_action(bits_at(bits, 2), theirs, column_seat.actions)
            _observe(row_seat, mine, theirs)
            _observe(column_seat, theirs, mine)
            tape.row_actions[at], tape.column_actions[at] = mine, theirs
        if len(tape.row_experts):
            tape.row_experts[at], tape.column_experts[at] = row.followed, column.followed
        _finish_turn(row_seat)
        _finish_turn(column_seat)


@Kernel
def advance(run: Run) -> int:
    for number in run.chosen:
        match = view(run.matches, number * MATCH_WORDS, Match)
        pairing = view(run.pairings, match.pairing * PAIRING_WORDS, Pairing)
        memory = run.memory[match.memory_start :]
        row = memory[len(run.board) :]
        column = row[pairing.row_stop - pairing.row_start :]
        board = view(memory, 0, Board)
        if not match.begun:
            _copy(run.board, memory)
            _copy(run.pool[pairing.row_start : pairing.row_stop], row)
            _copy(run.pool[pairing.column_start : pairing.column_stop], column)
            board.row.counter, board.column.counter, match.begun = (
                match.row_key,
                match.column_key,
                True,
            )

        turn = board.row.turn
        stop = min(match.turns, run.tape.stop - match.tape_start, turn + run.stride)
        _play(match, board, view(row, 0, State), view(column, 0, State), run.tape, stop)

        if turn < stop == match.turns:
            run.totals[2 * number] = board.row.total + board.row.carry
            run.totals[2 * number + 1] = board.column.total + board.column.carry
            entries = (pairing.row_entry, pairing.column_entry, pairing.cost_entry)
            close_books(run.ledger, entries, pairing.copies, board, row, column)
    return 0
