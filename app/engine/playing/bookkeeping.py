"""Enters each match in the ledger as it ends."""

import math

from app.engine.games.referee import best_in_hindsight, price, referee_of
from app.engine.kernels import Floats, Ints, MatchState, Seat, State, inlined, struct_at
from app.engine.learners.leader import last_figures
from app.engine.learners.panel import Panel, keep_books, least
from app.engine.results.ledger import GAP_WORDS, HEAD_WORDS, group_words

_group_words = inlined(group_words)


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
            _enter_gap(gaps[GAP_WORDS * (1 + expert) :], copies, loss - panel.totals[expert], turns)


@inlined
def _enter_group(
    groups: Floats, match: int, copies: int, turns: float, paid: float, sums: Floats
) -> None:
    width = 2 + len(sums)
    group = groups[match % (_group_words(len(sums)) // width) * width :]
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
    if struct_at(player, 0, State).is_leader:
        mass, calls, allowance, span, changes = last_figures(player, seat, span, changes)

    # A decision that never changed is priced as the best is, so the best has a gap of exactly 0.
    paid = match_state.paid + match_state.carry if referee.changes else last_cost
    gap = account[HEAD_WORDS + len(sums) :]
    _enter_gap(gap, copies, paid - best_cost, turns)
    if not has_experts:
        earlier_matches = int(account[2])
        _enter_group(gap[GAP_WORDS:], earlier_matches, copies, turns, paid, sums)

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
    for index in range(HEAD_WORDS):
        account[index] += copies * head[index]
    for index in range(len(sums)):
        account[HEAD_WORDS + index] += copies * sums[index]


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
            seat = match_state.column if side else match_state.row
            _enter_learner(ledger[accounts[side] :], copies, panel, seat)
    if accounts[2] >= 0:
        _enter_costs(ledger[accounts[2] :], copies, match_state, row, accounts[0] >= 0)
