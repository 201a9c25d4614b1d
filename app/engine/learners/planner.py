"""A small model of the opponent, and the action that does best against it in the long run.

The model counts the opponent's replies to each context, which is the last few outcomes. Values
come of Bellman backups, each at the context that the play has reached.
"""

import numpy as np

from app.engine.games import SeatView
from app.engine.kernels import Floats, Ints, Seat, Struct, inlined

MOST_ACTIONS = 16
# A context is as many outcomes as keep within this, and at least one: three in a 2 × 2 game.
MOST_CONTEXTS = 100
# What the replies to a shorter context count for, in turns.
BACK_OFF = 0.4
DISCOUNT = 0.975
# Once a context has been seen this often, its plan is revised on only one visit in so many.
FAMILIAR, REVISIT = 64, 8


class Planner(Struct):
    replies: int
    """The opponent's actions, or 0 where the game has no planner."""
    outcome: int = 0
    context: int = 0
    successors: int = 0
    """The next context, less the outcome that completes it."""
    overall: Floats
    by_outcome: Floats
    by_context: Floats
    """Each row counts every reply, and ends with their sum."""
    chances: Floats
    values: Floats
    """The discounted loss above par from each context on. One not yet seen is at par."""
    offers: Ints
    plans: Ints
    """For each context, the actions last on offer there, and the one that was best."""


def new_planner(view: SeatView) -> Planner:
    actions, replies = len(view.actions), len(view.their_actions)
    if view.payoffs is None or actions == 1 or max(actions, replies) > MOST_ACTIONS:
        replies = 0
    outcomes = contexts = actions * replies
    while 0 < contexts * outcomes <= MOST_CONTEXTS:
        contexts *= outcomes
    return Planner(
        replies=replies,
        overall=np.append(np.full(replies, 0.5), replies / 2),
        by_outcome=np.zeros(outcomes * (replies + 1)),
        by_context=np.zeros(contexts * (replies + 1)),
        chances=np.zeros(replies),
        values=np.zeros(contexts),
        offers=np.zeros(contexts, np.int64),
        plans=np.zeros(contexts, np.int64),
    )


@inlined
def _count(counts: Floats, row: int, replies: int, reply: int) -> None:
    counts[np.uint64(row * (replies + 1) + reply)] += 1
    counts[np.uint64(row * (replies + 1) + replies)] += 1


@inlined
def observe(me: Planner, seat: Seat, learn: bool) -> None:
    replies, reply = me.replies, seat.theirs
    if learn:
        _count(me.overall, 0, replies, reply)
        _count(me.by_outcome, me.outcome, replies, reply)
        _count(me.by_context, me.context, replies, reply)
    me.outcome = seat.mine * replies + reply
    me.context = me.successors + me.outcome
    me.successors = int(np.uint32(me.context * seat.actions * replies) % np.uint32(len(me.values)))


@inlined
def _predict(me: Planner) -> None:
    replies, chances, overall = me.replies, me.chances, me.overall
    by_outcome, by_context = me.by_outcome, me.by_context
    short, long = me.outcome * (replies + 1), me.context * (replies + 1)
    of_long = 1 / (by_context[np.uint64(long + replies)] + BACK_OFF)
    of_short = BACK_OFF * of_long / (by_outcome[np.uint64(short + replies)] + BACK_OFF)
    of_overall = BACK_OFF * of_short / overall[np.uint64(replies)]
    for reply in range(replies):
        chances[reply] = (
            of_long * by_context[np.uint64(long + reply)]
            + of_short * by_outcome[np.uint64(short + reply)]
            + of_overall * overall[reply]
        )


@inlined
def _back_up(me: Planner, seat: Seat, offered: int, par: float) -> int:
    _predict(me)
    chances, values, losses, actions = me.chances, me.values, seat.expected_losses, seat.actions
    best, least = 0, np.inf
    for action in range(actions):
        value, following = 0.0, me.successors + action * len(chances)
        for reply in range(len(chances)):
            loss = losses[np.uint64(reply * actions + action)] - par
            value += chances[reply] * (loss + DISCOUNT * values[np.uint64(following + reply)])
        if (value < least) & (offered >> action & 1):
            best, least = action, value
    values[np.uint64(me.context)] = least
    return best


@inlined
def plan(me: Planner, seat: Seat, offered: int, par: float) -> int:
    """The best of the actions whose bits are set in `offered`."""
    context = np.uint64(me.context)
    visits = int(me.by_context[np.uint64(me.context * (me.replies + 1) + me.replies)])
    if visits < FAMILIAR or visits % REVISIT == 0 or offered != me.offers[context]:
        me.offers[context], me.plans[context] = offered, _back_up(me, seat, offered, par)
    return int(me.plans[context])
