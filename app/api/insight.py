from typing import Annotated

from fastapi import Query, Request, Response

from app.api.costly import json_response
from app.api.dependencies import Finished
from app.api.paging import Limit, Start, link
from app.api.results import EntrantName
from app.api.routing import Router
from app.engine.games import SeatName
from app.reports import curves, evolution, outcomes, traces
from app.reports.curves import Curves, Spacing
from app.reports.evolution import Fixation, Replicator
from app.reports.outcomes import Outcomes
from app.reports.traces import Trace
from app.schemas.common import Page

router = Router(prefix="/tournaments/{id}", tags=["results"])

Entrant = Annotated[str, Query(max_length=200)]
Players = Annotated[
    list[str] | None,
    Query(max_length=100, description="Only these, in this order. For more, use `top`."),
]
Top = Annotated[int | None, Query(ge=1, description="Only the leaders, in their order.")]


@router.get("/curves", response_model=Curves)
def read_curves(
    stored: Finished,
    player: Entrant,
    opponent: Entrant,
    seat: Annotated[SeatName | None, Query(description="The player's, where it had both.")] = None,
    points: Annotated[int, Query(ge=2, le=2000)] = 200,
    spacing: Spacing = "linear",
    bins: Annotated[int, Query(ge=1, le=1000)] = 40,
) -> Response:
    """The player's running mean against one opponent, and the spread of its final scores."""
    return json_response(curves.of(stored, player, opponent, seat, points, spacing, bins))


@router.get("/matches/{match_id}/trace", response_model=Trace)
def read_trace(
    stored: Finished,
    match_id: int,
    points: Annotated[int | None, Query(ge=2, le=traces.MOST_POINTS)] = None,
    turns: Annotated[int | None, Query(ge=1, description="Only the first so many.")] = None,
    spacing: Spacing = "linear",
) -> Response:
    """Each learner's weights, or M and N, through time. The match is played again for it."""
    return json_response(traces.of(stored, match_id, points, turns, spacing))


@router.get("/outcomes", response_model=Page[Outcomes])
def list_outcomes(
    request: Request,
    stored: Finished,
    player: EntrantName = None,
    opponent: EntrantName = None,
    start: Start = 0,
    limit: Limit = 100,
) -> Response:
    """For each player, how often each action and outcome occurred, and its replies."""
    items, more = outcomes.page(stored, player, opponent, start, limit)
    following = link(request, start=start + len(items)) if more else None
    return json_response(Page(items=items, next=following))


@router.get("/evolution/replicator", response_model=Replicator)
def read_replicator(
    stored: Finished,
    players: Players = None,
    top: Top = None,
    start: Annotated[list[float] | None, Query(description="A weight for each name.")] = None,
    duration: float | None = None,
    points: Annotated[int, Query(ge=2, le=10_000)] = 101,
) -> Response:
    """The shares of an infinite population through time."""
    return json_response(evolution.replicator(stored, players, top, start, duration, points))


@router.get("/evolution/fixation", response_model=Fixation)
def read_fixation(
    stored: Finished,
    players: Players = None,
    top: Top = None,
    population: Annotated[int, Query(ge=2, le=1_000_000)] = 100,
    selection: Annotated[float, Query(description="Fitness is exp(selection × payoff).")] = 1.0,
) -> Response:
    """The chance that one mutant takes over a population, in the Moran process."""
    return json_response(evolution.fixation(stored, players, top, population, selection))
