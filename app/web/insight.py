"""The sections of a tournament's pages that take computing."""

import math
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from app.api.dependencies import Finished
from app.api.insight import Entrant
from app.api.paging import Start
from app.api.results import EntrantName
from app.engine.games import SeatName
from app.errors import ConflictError, NotFoundError
from app.reports import curves, evolution, outcomes, payoffs, regret
from app.reports.standings import standings
from app.storage.results import StoredResults
from app.web import charts
from app.web.rendering import Sheet, Visiting

router = APIRouter(prefix="/parts/tournaments/{id}")

ROWS, CURVES, MOST_BINS = 15, 5, 40

Leaders = Annotated[int, Query(ge=1, le=50)]


@router.get("/payoffs")
async def payoffs_part(visit: Visiting, stored: Finished, top: Leaders = 12) -> Response:
    def gather() -> dict[str, Any]:
        rows, columns, means = payoffs.payoffs(stored, top)
        return {
            "id": stored.id,
            "layout": stored.layout,
            "top": top,
            "rows": rows,
            "columns": columns,
            "means": means[0].tolist(),
        }

    return await visit.part("payoffs", gather)


@router.get("/outcomes")
async def outcomes_part(
    visit: Visiting,
    stored: Finished,
    player: EntrantName = None,
    opponent: EntrantName = None,
    start: Start = 0,
) -> Response:
    def gather() -> dict[str, Any]:
        found, has_more = outcomes.page(stored, player, opponent, start, ROWS)
        if not start and not has_more:
            ranks = {row.name: row.rank for row in standings(stored)}
            found.sort(key=lambda row: ranks.get(row.name, 0))
        sheet = Sheet(found, start, len(found) if has_more else ROWS, has_more)
        shown = {"with_replies": player is not None, "seats_differ": stored.layout.player_sides[1:]}
        return {"id": stored.id, "sheet": sheet, **shown}

    return await visit.part("outcomes", gather)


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
async def learning_part(
    visit: Visiting, stored: Finished, opponent: EntrantName = None
) -> Response:
    def gather() -> dict[str, Any]:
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
        return {"layout": layout, "rival": rival, "rivals": rivals, "chart": charts.lines(series)}

    return await visit.part("learning", gather)


@router.get("/regret")
async def regret_part(
    visit: Visiting, stored: Finished, learner: EntrantName = None, start: Start = 0
) -> Response:
    def gather() -> dict[str, Any]:
        found = regret.page(stored, learner, None, start, ROWS + 1)
        return {
            "id": stored.id,
            "layout": stored.layout,
            "sheet": Sheet.fetched(found, start, ROWS),
        }

    return await visit.part("regret", gather)


@router.get("/evolution")
async def evolution_part(visit: Visiting, stored: Finished, top: Leaders = 7) -> Response:
    def gather() -> dict[str, Any]:
        found = evolution.replicator(stored, top=top)
        return {
            "layout": stored.layout,
            "top": top,
            "chart": charts.table_lines(found.times, found.names, found.shares, whole=False),
            "fixation": evolution.fixation(stored, top=top),
        }

    return await visit.part("evolution", gather)


@router.get("/pairing")
async def pairing_part(
    visit: Visiting,
    stored: Finished,
    player: Entrant,
    opponent: Entrant,
    seat: SeatName | None = None,
) -> Response:
    def gather() -> dict[str, Any]:
        bins = min(MOST_BINS, 2 * math.isqrt(stored.layout.repetitions) + 2)
        found = curves.of(stored, player, opponent, seat, bins=bins)
        regrets = regret.page(stored, player, opponent, 0, 2)
        if not stored.layout.opponents:
            regrets += regret.page(stored, opponent, player, 0, 2)
        if not stored.layout.symmetric:
            regrets = [r for r in regrets if (r.learner == found.player) == (r.seat == found.seat)]
        return {"layout": stored.layout, "curves": found, "regrets": regrets}

    return await visit.part("pairing", gather)
