"""Tournaments, and the pages of one entrant and of one pairing."""

from typing import NamedTuple

import numpy as np
from fastapi import Response

from app.api.dependencies import Db, Finished, PathText
from app.api.insight import Entrant
from app.api.paging import Start
from app.api.routing import Router
from app.engine.games import SeatName
from app.errors import NotFoundError
from app.reports import matches, payoffs
from app.reports.results import numbers_of
from app.reports.standings import standings
from app.services import tournaments
from app.services.people.access import controls
from app.storage.results import StoredResults
from app.web.rendering import ROWS, Search, Sheet, Visiting, matching

router = Router(prefix="/tournaments")

MATCH_ROWS = 20


class Against(NamedTuple):
    opponent: str
    seat: SeatName | None
    score: float
    opponent_score: float


@router.get("")
def tournaments_page(visit: Visiting, database: Db, before: Search = "") -> Response:
    found = tournaments.recent(database, visit.viewer, ROWS + 1, before=before)
    return visit.page("tournaments", sheet=Sheet.fetched(found, 0))


@router.get("/{id}")
def tournament_page(
    visit: Visiting, database: Db, id: PathText, q: Search = "", start: Start = 0
) -> Response:
    record = tournaments.find(database, id)
    about = {
        "tournament": record.seen_by(visit.viewer),
        "is_open": record.is_open_to(visit.viewer),
        "controls": controls(visit.viewer, record.owner_id),
    }
    if record.whole.status != "finished":
        return visit.page("unfinished", **about)
    stored = tournaments.results(database, visit.viewer, id)
    rows = matching(standings(stored), q, lambda row: row.name)
    sheet = Sheet.cut(rows, start, ROWS // 2)
    return visit.page("tournament", **about, layout=stored.layout, sheet=sheet, q=q)


def _results_of(stored: StoredResults, name: str) -> list[Against]:
    layout, (rows, columns, means) = stored.layout, payoffs.payoffs(stored)
    place, seats_differ = rows.index(name), not (layout.symmetric or layout.opponents)
    views: dict[SeatName | None, np.ndarray] = {"row" if seats_differ else None: means[:, place]}
    if seats_differ:
        views["column"] = means[::-1, :, place]
    return [
        Against(rival, seat, score, theirs)
        for seat, view in views.items()
        for rival, (score, theirs) in zip(columns, view.T.tolist(), strict=True)
        if not np.isnan(score) and (layout.opponents or rival != name)
    ]


@router.get("/{id}/entrant")
def entrant_page(
    visit: Visiting, stored: Finished, name: Entrant, q: Search = "", start: Start = 0
) -> Response:
    layout = stored.layout
    number = numbers_of(layout, name)[0]
    name = layout.names[number]
    by_name = {row.name: row for row in standings(stored)}
    if name not in by_name:
        raise NotFoundError(f"{name!r} is an opponent, and only players have a standing")
    against = _results_of(stored, name)
    if not layout.opponents:
        against.sort(key=lambda row: by_name[row.opponent].rank)
    return visit.page(
        "entrant",
        tournament=tournaments.get(stored.database, visit.viewer, stored.id),
        layout=layout,
        standing=by_name[name],
        has_regret=layout.is_cost_game or any(number in bench for bench in layout.benches),
        sheet=Sheet.cut(matching(against, q, lambda row: row.opponent), start),
        q=q,
    )


@router.get("/{id}/pairing")
def pairing_page(
    visit: Visiting,
    stored: Finished,
    player: Entrant,
    opponent: Entrant,
    seat: SeatName | None = None,
    start: Start = 0,
) -> Response:
    found = matches.page(stored, player, opponent, start, MATCH_ROWS + 1)
    return visit.page(
        "pairing",
        tournament=tournaments.get(stored.database, visit.viewer, stored.id),
        layout=stored.layout,
        player=player,
        opponent=opponent,
        seat=seat,
        sheet=Sheet.fetched(found, start, MATCH_ROWS),
    )
