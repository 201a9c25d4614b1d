from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.responses import StreamingResponse

from app.api.costly import stream
from app.api.dependencies import Finished
from app.api.paging import Start, Window, link
from app.api.routing import Router
from app.reports import matches, payoffs, regret
from app.reports.matches import History, Match
from app.reports.payoffs import Payoffs
from app.reports.regret import CostRegret, Regret
from app.reports.standings import Standing, standings
from app.schemas.common import Page

router = Router(prefix="/tournaments/{id}", tags=["results"])

EntrantName = Annotated[str | None, Query(max_length=200)]
HistoryLimit = Annotated[int, Query(ge=1, le=100_000)]


@router.get("/standings")
def read_standings(stored: Finished, window: Window) -> Page[Standing]:
    return window.page(standings(stored, *window.bounds))


@router.get("/payoffs", response_model=Payoffs)
def read_payoffs(
    stored: Finished,
    top: Annotated[int | None, Query(ge=1, description="Only the leaders, in their order.")] = None,
) -> Response:
    body = payoffs.payoffs_json(*payoffs.payoffs(stored, top))
    return StreamingResponse(stream(body), media_type="application/json")


@router.get("/matches")
def list_matches(
    stored: Finished, window: Window, player: EntrantName = None, opponent: EntrantName = None
) -> Page[Match]:
    """All of them, or those of one entrant or of two, whichever seats they had."""
    return window.page(
        matches.listed(stored, matches.pairings(stored.layout, player, opponent), window.start)
    )


@router.get("/matches/{match_id}")
def read_match(stored: Finished, match_id: int) -> Match:
    return matches.get(stored, match_id)


@router.get("/matches/{match_id}/history", response_model=History)
def read_history(
    request: Request,
    stored: Finished,
    match_id: int,
    start: Start = 0,
    limit: HistoryLimit = 10_000,
) -> Response:
    return history_page(request, matches.history(stored, match_id, start, limit))


def history_page(request: Request, history: History) -> Response:
    following = history.start + len(history.payoffs[0])
    history.next = link(request, start=following) if following < history.turns else None
    return Response(history.as_json(), media_type="application/json")


@router.get("/regret")
def read_regret(
    stored: Finished, window: Window, learner: EntrantName = None, opponent: EntrantName = None
) -> Page[CostRegret | Regret]:
    return window.page(regret.listed(stored, learner, opponent, window.start))
