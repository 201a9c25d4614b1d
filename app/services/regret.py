"""Reports each learner's regret against each of its opponents."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from app.analysis.hindsight import hindsight
from app.analysis.regret import Regrets, regrets
from app.engine.layout import Layout
from app.engine.ledger import CostEntry, LearnerEntry
from app.engine.results import COSTS
from app.engine.role import SEATS
from app.schemas.results import CostRegret, Regret
from app.services.pairings import Meeting
from app.services.results import numbers_of
from app.storage.results import Results


def page(
    results: Results, learner: str | None, opponent: str | None, start: int, limit: int
) -> list[Regret]:
    wanted = _subjects(results.layout, learner, opponent)
    return [_report(results, *subject) for subject in islice(wanted, start, start + limit)]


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


def _report(results: Results, learner: int, rival: int, side: int) -> Regret:
    layout = results.layout
    meeting = Meeting(results, learner, rival, int(learner > rival) if layout.symmetric else side)
    oblivious = rival in layout.oblivious
    if bench := layout.bench(learner, side):
        books = LearnerEntry.read(meeting.entry(meeting.side))
        alone: dict[str, float | None] = {}
        for name, stand_in, advised in zip(
            bench.names, bench.alone, books.advice_loss, strict=True
        ):
            if stand_in is None:
                alone[name] = (
                    advised / meeting.turns if oblivious and layout.policy_regret else None
                )
            else:
                solo = Meeting(results, stand_in, rival, side)
                alone[name] = solo.score if solo.counts else None
        found = regrets(
            meeting.score, meeting.turns, books, alone, 1 if layout.is_cost_game else -1
        )
    else:
        regret = meeting.score - CostEntry.read(meeting.entry(COSTS)).best_cost / meeting.turns
        found = Regrets(
            score=meeting.score,
            external_regret=regret,
            policy_regret=regret if oblivious else None,
            experts=[],
        )
    report = Regret(
        learner=layout.names[learner],
        opponent=layout.names[rival],
        seat=SEATS[meeting.side],
        **dict(found),
    )
    if not layout.is_cost_game:
        return report
    looking_back = hindsight(results.schedule, learner, rival, CostEntry.read(meeting.entry(COSTS)))
    return CostRegret(**dict(report), **dict(looking_back))
