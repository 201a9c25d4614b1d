from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent

from app import limits
from app.api import following
from app.api.contests import Found
from app.api.dependencies import Db, Reader, caller_now, reader
from app.api.paging import Limit, Start, Window, link
from app.api.results import EntrantName, HistoryLimit, history_page
from app.api.routing import Router, quick
from app.errors import NotFoundError, UnauthorizedError
from app.reports.matches import History, Match
from app.schemas.common import Page
from app.schemas.contests import Leaderboard
from app.services.contests import boards, entry_matches, records
from app.services.contests.records import Record
from app.storage.database import Database

router = Router(prefix="/contests/{name}", tags=["leaderboards"])

EVENTS = {"description": "Events, each with a `Leaderboard` as JSON in its `data`."}
Version = Annotated[
    int | None, Query(ge=0, lt=2**31, description="`next` sets it, so that all pages agree.")
]


@router.get("/leaderboard", response_model=Leaderboard)
@quick
def read_leaderboard(
    request: Request,
    database: Db,
    viewer: Reader,
    contest: Found,
    start: Start = 0,
    limit: Limit = 100,
    version: Version = None,
) -> Response:
    board = boards.load(database, contest, version)
    has_more = start + limit < len(board.rows)
    more = link(request, start=start + limit, version=board.version) if has_more else None
    page = board.page_json(contest, viewer, start, limit, more)
    return Response(page, media_type="application/json")


async def _is_visible(request: Request, database: Database, contest: Record) -> bool:
    """Its class may have changed since a stream began, or the key been revoked."""
    try:
        viewer = await reader(request, await caller_now(request))
        await run_in_threadpool(records.find_visible, database, viewer, contest.name)
    except (NotFoundError, UnauthorizedError):
        return False
    return True


@router.get("/events", response_class=EventSourceResponse, responses={200: EVENTS})
async def follow_leaderboard(
    request: Request,
    database: Db,
    contest: Found,
    limit: Annotated[int, Query(ge=1, le=limits.ENTRANTS.most)] = 100,
) -> AsyncIterator[ServerSentEvent]:
    """The top of the leaderboard as all who may see it do, at each change, until it is final."""
    async with aclosing(following.versions(database, contest.id)) as versions:
        async for version in versions:
            if not await _is_visible(request, database, version.contest):
                return
            board = version.board
            page = await run_in_threadpool(board.page_json, version.contest, None, 0, limit, None)
            yield ServerSentEvent(raw_data=page.decode(), id=str(board.version))
            if board.final:
                return


@router.get("/matches")
def list_contest_matches(
    database: Db,
    viewer: Reader,
    contest: Found,
    window: Window,
    player: EntrantName = None,
    opponent: EntrantName = None,
) -> Page[Match]:
    """Those of one entry or of two, by name. Without `player`, those of the caller's own."""
    asked = player, opponent, *window.bounds
    return window.page(entry_matches.read(database, contest, viewer, lambda met: met.page(*asked)))


@router.get("/matches/{match_id}")
def read_contest_match(database: Db, viewer: Reader, contest: Found, match_id: int) -> Match:
    return entry_matches.read(database, contest, viewer, lambda met: met.match(match_id))


@router.get("/matches/{match_id}/history", response_model=History)
def read_contest_history(
    request: Request,
    database: Db,
    viewer: Reader,
    contest: Found,
    match_id: int,
    start: Start = 0,
    limit: HistoryLimit = 10_000,
) -> Response:
    history = entry_matches.read(
        database, contest, viewer, lambda met: met.history(match_id, start, limit)
    )
    return history_page(request, history)
