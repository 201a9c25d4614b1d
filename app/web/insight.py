"""The sections of a tournament's pages that take computing."""

import math
from contextlib import suppress
from typing import Annotated

from fastapi import Query, Response

from app.api.dependencies import Finished
from app.api.insight import Entrant
from app.api.paging import Start
from app.api.results import EntrantName
from app.api.routing import Router
from app.engine.games import SeatName
from app.errors import ConflictError, NotFoundError
from app.reports import curves, evolution, outcomes, payoffs, regret
from app.reports.standings import standings
from app.storage.results import StoredResults
from app.web import charts
from app.web.rendering import Sheet, Visiting

router = Router(prefix="/parts/tournaments/{id}")

ROWS, CURVES, MOST_BINS = 15, 5, 40

Leaders = Annotated[int, Query(ge=1, le=50)]


@router.get("/payoffs")
def payoffs_part(visit: Visiting, stored: Finished, top: Leaders = 12) -> Response:
    rows, columns, means = payoffs.payoffs(stored, top)
    return visit.part(
        "payoffs",
        id=stored.id,
        layout=stored.layout,
        top=top,
        rows=rows,
        columns=columns,
        means=means[0].tolist(),
    )


@router.get("/outcomes")
def outcomes_part(
    visit: Visiting,
    stored: Finished,
    player: EntrantName = None,
    opponent: EntrantName = None,
    start: Start = 0,
) -> Response:
    found, has_more = outcomes.page(stored, player, opponent, start, ROWS)
    if not start and not has_more:
        ranks = {row.name: row.rank for row in standings(stored)}
        found.sort(key=lambda row: ranks.get(row.name, 0))
    sheet = Sheet(found, start, len(found) if has_more else ROWS, has_more)
    shown = {"with_replies": player is not None, "seats_differ": stored.layout.player_sides[1:]}
    return visit.part("outcomes", **{"id": stored.id, "sheet": sheet, **shown})


def _learners_first(stored: StoredResults) -> list[str]:
    layout = stored.layout
    learners = {
        layout.names[number]
        for bench in layout.benches
        for number in bench
        if number in layout.players
    }
    ranked = [row.name for row in standings(stored) if row.score is not None]
    return sorted(ranked, key=lambda name: name not in learners)


@router.get("/learning")
def learning_part(visit: Visiting, stored: Finished, opponent: EntrantName = None) -> Response:
    layout, players = stored.layout, _learners_first(stored)
    rivals = [layout.names[number] for number in layout.opponents or ()] or sorted(players)
    if not players:
        raise ConflictError("no player has a score")
    rival = opponent or (rivals[0] if layout.opponents else players[: CURVES + 1][-1])
    series: dict[str, tuple[list[int], list[float]]] = {}
    for player in players:
        if len(series) < CURVES and (layout.opponents or player != rival):
            # On a graph of pairings not all meet, and a pairing can have failed.
            with suppress(NotFoundError, ConflictError):
                found = curves.of(stored, player, rival)
                series[player] = found.turns, found.mean
    return visit.part(
        "learning", layout=layout, rival=rival, rivals=rivals, chart=charts.lines(series)
    )


@router.get("/regret")
def regret_part(
    visit: Visiting, stored: Finished, learner: EntrantName = None, start: Start = 0
) -> Response:
    found = regret.page(stored, learner, None, start, ROWS + 1)
    return visit.part(
        "regret", id=stored.id, layout=stored.layout, sheet=Sheet.fetched(found, start, ROWS)
    )


@router.get("/evolution")
def evolution_part(visit: Visiting, stored: Finished, top: Leaders = 7) -> Response:
    found = evolution.replicator(stored, top=top)
    return visit.part(
        "evolution",
        layout=stored.layout,
        top=top,
        chart=charts.table_lines(found.times, found.names, found.shares, whole=False),
        fixation=evolution.fixation(stored, top=top),
    )


@router.get("/pairing")
def pairing_part(
    visit: Visiting,
    stored: Finished,
    player: Entrant,
    opponent: Entrant,
    seat: SeatName | None = None,
) -> Response:
    bins = min(MOST_BINS, 2 * math.isqrt(stored.layout.repetitions) + 2)
    found = curves.of(stored, player, opponent, seat, bins=bins)
    regrets = regret.page(stored, player, opponent, 0, 2)
    if not stored.layout.opponents:
        regrets += regret.page(stored, opponent, player, 0, 2)
    if not stored.layout.symmetric:
        regrets = [r for r in regrets if (r.learner == found.player) == (r.seat == found.seat)]
    return visit.part("pairing", layout=stored.layout, curves=found, regrets=regrets)
