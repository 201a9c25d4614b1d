from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse

from app.api import waiting
from app.api.dependencies import Db, IdempotencyKey, PathText, Writer
from app.api.paging import Limit, link
from app.api.waiting import Wait
from app.schemas.common import STORABLE, Page
from app.schemas.tournaments import NewTournament, Status, Tournament
from app.services import tournaments
from app.storage.database import Database

router = APIRouter(prefix="/tournaments", tags=["tournaments"])


def _changes(database: Database, tournament_id: str) -> AsyncGenerator[Tournament]:
    return waiting.changes(
        database, tournament_id, partial(tournaments.get, database, tournament_id)
    )


@router.get("/{id}")
async def read_tournament(database: Db, id: PathText, wait: Wait) -> Tournament:
    await waiting.until(wait, _changes(database, id), lambda tournament: tournament.has_ended)
    return await run_in_threadpool(tournaments.get, database, id)


@router.post("", status_code=202)
async def create_tournament(
    request: Request,
    response: Response,
    database: Db,
    caller: Writer,
    body: NewTournament,
    wait: Wait,
    idempotency_key: IdempotencyKey = None,
) -> Tournament:
    tournament = await run_in_threadpool(
        tournaments.create, database, caller, body, idempotency_key
    )
    response.headers["Location"] = f"{request.url.path}/{tournament.id}"
    return await read_tournament(database, tournament.id, wait) if wait else tournament


@router.get("")
def list_tournaments(
    request: Request,
    database: Db,
    status: Status | None = None,
    before: Annotated[Annotated[str, STORABLE] | None, Query(description="An id.")] = None,
    limit: Limit = 100,
) -> Page[Tournament]:
    """Newest first."""
    found = tournaments.recent(database, status, before, limit + 1)
    more = link(request, before=found[limit - 1].id) if found[limit:] else None
    return Page(items=found[:limit], next=more)


def _existing(database: Db, id: PathText) -> Tournament:
    return tournaments.get(database, id)


@router.get("/{id}/events", response_class=EventSourceResponse)
async def follow_tournament(
    database: Db, tournament: Annotated[Tournament, Depends(_existing)]
) -> AsyncIterator[Tournament]:
    """The tournament, each time it changes, until it has ended."""
    async with aclosing(_changes(database, tournament.id)) as changes:
        async for latest in changes:
            yield latest
            if latest.has_ended:
                return


@router.post("/{id}/cancel")
def cancel_tournament(database: Db, caller: Writer, id: PathText) -> Tournament:
    return tournaments.cancel(database, caller, id)


@router.delete("/{id}", status_code=204)
def delete_tournament(database: Db, caller: Writer, id: PathText) -> None:
    """Deletes it with all its results, and stops it if it is running."""
    tournaments.remove(database, caller, id)
