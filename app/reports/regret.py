"""Each learner's regret against each of its opponents."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from app.analysis.intervals import Interval
from app.engine.games import SEATS, SeatName, cost_game
from app.engine.results import COSTS, Bench, CostAccount, Layout, LearnerAccount
from app.pacing import pause
from app.reports.hindsight import Hindsight, hindsight
from app.reports.pairings import PairingResult
from app.reports.regret_estimates import Decisions, Regrets, to_experts
from app.reports.results import Results, numbers_of


class Regret(Regrets):
    """All per turn."""

    learner: str
    opponent: str
    seat: SeatName
    """In an asymmetric round robin a learner has an item for each seat."""


class CostRegret(Regret, Hindsight):
    """In a cost game, scores are costs."""

    regret_to_best_decision: float
    """The score less `best_decision_cost`, whatever experts the player has."""
    regret_to_best_decision_interval: Interval | None
    """95%, paired by repetition."""
    best_decision_score: float
    """What `best_decision` itself cost per turn."""


def page(
    results: Results,
    learner: str | None = None,
    opponent: str | None = None,
    start: int = 0,
    limit: int = 100,
) -> list[Regret]:
    return list(islice(listed(results, learner, opponent, start), limit))


def listed(
    results: Results, learner: str | None, opponent: str | None, start: int
) -> Iterator[Regret]:
    for subject in islice(_subjects(results.layout, learner, opponent), start, None):
        pause()
        yield _report(results, *subject)


def _subjects(
    layout: Layout, learner: str | None, opponent: str | None
) -> Iterator[tuple[int, int, int]]:
    """Each learner, rival and seat. In a cost game every player has a regret."""
    players = layout.players if learner is None else numbers_of(layout, learner)[:1]
    rivals = np.array(layout.opponents or layout.players)
    if opponent is not None:
        rivals = np.intersect1d(rivals, numbers_of(layout, opponent))
    for player in players:
        for side in layout.player_sides:
            if layout.is_cost_game or layout.bench(player, side):
                for rival in rivals[layout.rivals(player, side)[rivals]].tolist():
                    yield player, rival, side


def _alone(
    results: Results, bench: Bench, rival: int, side: int
) -> dict[str, PairingResult | bool]:
    layout = results.layout
    alone: dict[str, PairingResult | bool] = {}
    for name, stand_in in zip(bench.names, bench.alone, strict=True):
        if stand_in is None:
            alone[name] = rival in layout.oblivious and layout.policy_regret
        else:
            solo = PairingResult(results, stand_in, rival, side)
            alone[name] = solo if solo.counts else False
    return alone


def _report(results: Results, learner: int, rival: int, side: int) -> Regret:
    layout = results.layout
    seat = int(learner > rival) if layout.symmetric else side
    pairing, found = PairingResult(results, learner, rival, seat), None
    who: dict[str, Any] = {
        "learner": layout.names[learner],
        "opponent": layout.names[rival],
        "seat": SEATS[pairing.side],
    }
    if bench := layout.bench(learner, side):
        books = LearnerAccount.read(pairing.accounts(pairing.side))
        alone = _alone(results, bench, rival, side)
        found = to_experts(pairing, books, alone, layout.sign)
        if not layout.is_cost_game:
            return Regret(**who, **dict(found))

    schedule, account = results.schedule, CostAccount.read(pairing.accounts(COSTS))
    looking_back = hindsight(schedule, learner, rival, account)
    if not results.shows_definitions:
        looking_back = looking_back.without_bounds()
    game = cost_game(schedule.sides[side].view)
    decisions = Decisions(pairing, account, game, looking_back.best_decision)
    found = found or decisions.as_experts(rival in layout.oblivious)
    return CostRegret(
        **who | dict(found) | dict(looking_back),
        regret_to_best_decision=decisions.to_each_best.value,
        regret_to_best_decision_interval=decisions.to_each_best.interval,
        best_decision_score=decisions.best_total / pairing.turns,
    )
