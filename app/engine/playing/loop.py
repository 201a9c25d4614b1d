"""The match loop. It advances any set of matches by any number of turns."""

import numpy as np

from app.engine.games.referee import PATHS, referee_of, settle
from app.engine.kernels import (
    Floats,
    Ints,
    Kernel,
    MatchState,
    Seat,
    SharedFloats,
    SharedInts,
    State,
    Struct,
    bits_at,
    call,
    fields_of,
    inlined,
    scaled,
    struct_at,
)
from app.engine.kernels.structs import SharedShorts, Shorts
from app.engine.playing.bookkeeping import close_books


class Pairing(Struct):
    """Where each side's blueprint lies in the pool, its account or -1, and its keys.

    A match's key is in the stream of its pairing's key, at its repetition.
    """

    row_start: int
    row_stop: int
    row_account: int
    row_draws: int
    row_noise: int
    column_start: int
    column_stop: int
    column_account: int
    column_draws: int
    column_noise: int
    cost_account: int
    watched: bool
    """Whether either strategy reads its seat, which must then be kept up to date."""
    copies: int
    """How many repetitions one of its matches stands for."""


class Match(Struct):
    pairing: int
    repetition: int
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


class Work(Struct):
    match_state: SharedInts
    pool: SharedInts
    pairings: SharedInts
    matches: SharedInts
    memory: SharedInts
    """A match in play has a copy of the match state here, followed by one of each blueprint."""
    totals: SharedFloats
    ledger: SharedFloats
    tape: Tape
    chosen: SharedInts
    """The matches to advance, each to the end of the tape's window or by `stride` turns."""
    stride: int


PAIRING_WORDS, MATCH_WORDS = len(fields_of(Pairing)), len(fields_of(Match))


@inlined
def _copy(source: Ints, target: Ints) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@inlined
def _pay(match_state: MatchState, tape: Tape, at: np.uint64, decision: int) -> None:
    """Referee a turn of a cost game."""
    seat = match_state.row
    changed, referee = settle(seat, decision), referee_of(seat)
    if referee.form == PATHS:
        # A window opens with a path, so that it can be read without the one before.
        decision = int(changed or at == 0)
        if decision:
            _copy(referee.path[: 1 + referee.path[0]], tape.paths[tape.path_words :])
            tape.path_words += 1 + referee.path[0]
    tape.row_actions[at], tape.costs[at] = decision, seat.loss
    # Knuth's two-sum: the total is right to its last digit after any number of turns.
    paid = match_state.paid + seat.loss
    added = paid - match_state.paid
    match_state.carry += (match_state.paid - (paid - added)) + (seat.loss - added)
    match_state.paid = paid


@inlined
def _write_noise(shifts: Shorts, key: int, first_turn: int, seat: Seat) -> None:
    """For each turn, how far round its actions the noise moves a seat's choice."""
    odds, others = round(seat.noise * 2**32), seat.actions - 1
    if odds == 0:
        shifts[:] = 0
        return
    for turn in range(len(shifts)):
        bits = bits_at(key, first_turn + turn)
        shifts[turn] = (1 + scaled(bits >> 32, others)) * (bits & 0xFFFFFFFF < odds)


@inlined
def _shifted(action: int, shift: int, actions: int) -> int:
    return action + (shift - actions) if action >= actions - shift else action + shift


@inlined
def _show(seat: Seat, mine: int, theirs: int) -> None:
    seat.mine, seat.theirs = mine, theirs
    seat.loss = seat.losses[np.uint64(theirs * seat.actions + mine)]


@inlined
def _play(
    match: Match,
    pairing: Pairing,
    match_state: MatchState,
    row: State,
    column: State,
    tape: Tape,
    stop: int,
    watched: bool,
) -> None:
    row_seat, column_seat, counts = match_state.row, match_state.column, match_state.counts
    rows, columns, has_costs = row_seat.actions, column_seat.actions, len(row_seat.referee) > 0
    first, shift = row_seat.turn, match.tape_start - tape.start
    row_actions, column_actions = tape.row_actions, tape.column_actions
    if not has_costs:
        # The noise goes on the tape first, many turns at a time and with no branch to mispredict.
        part, nth = slice(shift + first, shift + stop), match.repetition
        _write_noise(row_actions[part], bits_at(pairing.row_noise, nth), first, row_seat)
        _write_noise(column_actions[part], bits_at(pairing.column_noise, nth), first, column_seat)

    mine, theirs = row_seat.mine, column_seat.mine
    for turn in range(first, stop):
        at = np.uint64(shift + turn)
        row_choice = call(row, row_seat, turn > 0, mine, theirs)
        column_choice = call(column, column_seat, turn > 0, theirs, mine)
        if watched and has_costs:
            _pay(match_state, tape, at, row_choice)
            mine, theirs = row_choice, 0
        else:
            row_actions[at] = mine = _shifted(row_choice, row_actions[at], rows)
            column_actions[at] = theirs = _shifted(column_choice, column_actions[at], columns)
            counts[np.uint64(mine * columns + theirs)] += 1
            if watched:
                _show(row_seat, mine, theirs)
                _show(column_seat, theirs, mine)
        if watched:
            row_seat.intended, column_seat.intended = row_choice, column_choice
            row_seat.turn = column_seat.turn = turn + 1
            if len(tape.row_experts):
                tape.row_experts[at], tape.column_experts[at] = row.followed, column.followed
    row_seat.mine, column_seat.mine, row_seat.turn = mine, theirs, stop


@inlined
def _write_totals(totals: Floats, match_state: MatchState) -> None:
    """From the count of each outcome, so that no rounding builds up over the turns.

    Each seat adds up by its own action first, so the same play has the same total in either seat.
    """
    rows, counts, subtotals = match_state.row.actions, match_state.counts, match_state.subtotals
    columns = len(subtotals)
    totals[0], totals[1] = match_state.paid + match_state.carry, 0.0
    for row in range(rows if columns else 0):
        subtotal = 0.0
        for column in range(columns):
            outcome = np.uint64(row * columns + column)
            if counts[outcome]:
                subtotal += counts[outcome] * match_state.row.losses[column * rows + row]
                subtotals[column] += counts[outcome] * match_state.column.losses[outcome]
        totals[0] += subtotal
    for column in range(columns):
        totals[1] += subtotals[column]


@Kernel
def advance(work: Work) -> int:
    for number in work.chosen:
        match = struct_at(work.matches, number * MATCH_WORDS, Match)
        pairing = struct_at(work.pairings, match.pairing * PAIRING_WORDS, Pairing)
        memory = work.memory[match.memory_start :]
        row = memory[len(work.match_state) :]
        column = row[pairing.row_stop - pairing.row_start :]
        match_state = struct_at(memory, 0, MatchState)
        if not match.begun:
            _copy(work.match_state, memory)
            _copy(work.pool[pairing.row_start : pairing.row_stop], row)
            _copy(work.pool[pairing.column_start : pairing.column_stop], column)
            match_state.row.counter = bits_at(pairing.row_draws, match.repetition)
            match_state.column.counter = bits_at(pairing.column_draws, match.repetition)
            match.begun = True

        turn = match_state.row.turn
        stop = min(match.turns, work.tape.stop - match.tape_start, turn + work.stride)
        states = struct_at(row, 0, State), struct_at(column, 0, State)
        # With the flag a constant, the compiler leaves automata a loop without the bookkeeping.
        if pairing.watched:
            _play(match, pairing, match_state, states[0], states[1], work.tape, stop, True)
        else:
            _play(match, pairing, match_state, states[0], states[1], work.tape, stop, False)

        if turn < stop == match.turns:
            _write_totals(work.totals[2 * number :], match_state)
            accounts = (pairing.row_account, pairing.column_account, pairing.cost_account)
            close_books(work.ledger, accounts, pairing.copies, match_state, row, column)
    return 0
