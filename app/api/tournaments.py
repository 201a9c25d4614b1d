from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from functools import partial
from typing import Annotated

from fastapi import Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse

from app.api import costly, waiting
from app.api.dependencies import Db, IdempotencyKey, Mine, PathText, Reader, Writer
from app.api.paging import Limit, link
from app.api.routing import Router, quick
from app.api.waiting import Wait
from app.schemas.common import STORABLE, Page, Publication
from app.schemas.tournaments import NewTournament, Status, Tournament
from app.services import tournaments
from app.services.tournaments import Record
from app.storage.database import Database

router = Router(prefix="/tournaments", tags=["tournaments"])


def _changes(database: Database, tournament_id: str) -> AsyncGenerator[Record]:
    return waiting.changes(
        database, tournament_id, partial(tournaments.find, database, tournament_id)
    )


@router.get("/{id}")
async def read_tournament(database: Db, viewer: Reader, id: PathText, wait: Wait) -> Tournament:
    await waiting.until(wait, _changes(database, id), lambda record: record.whole.has_ended)
    return await run_in_threadpool(tournaments.get, database, viewer, id)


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
    tournament = await costly.run(tournaments.create, database, caller, body, idempotency_key)
    # FastAPI keeps it for as long as the request waits, and it may be large.
    vars(body).clear()
    response.headers["Location"] = f"{request.url.path}/{tournament.id}"
    return await read_tournament(database, caller, tournament.id, wait) if wait else tournament


@router.get("")
def list_tournaments(
    request: Request,
    database: Db,
    viewer: Reader,
    status: Status | None = None,
    before: Annotated[Annotated[str, STORABLE] | None, Query(description="An id.")] = None,
    mine: Mine = False,
    limit: Limit = 100,
) -> Page[Tournament]:
    """Your own and the public ones, newest first."""
    found = tournaments.recent(database, viewer, limit + 1, status=status, before=before, mine=mine)
    more = link(request, before=found[limit - 1].id) if found[limit:] else None
    return Page(items=found[:limit], next=more)


def _existing(database: Db, id: PathText) -> Record:
    return tournaments.find(database, id)


@router.get("/{id}/events", response_class=EventSourceResponse)
async def follow_tournament(
    database: Db, viewer: Reader, record: Annotated[Record, Depends(_existing)]
) -> AsyncIterator[Tournament]:
    """The tournament, each time it changes, until it has ended."""
    async with aclosing(_changes(database, record.whole.id)) as changes:
        async for latest in changes:
            yield latest.seen_by(viewer)
            if latest.whole.has_ended:
                return


@router.patch("/{id}")
def publish_tournament(database: Db, caller: Writer, id: PathText, body: Publication) -> Tournament:
    """Makes it public, or private again."""
    return tournaments.publish(database, caller, id, body.public)


@router.post("/{id}/cancel")
@quick
def cancel_tournament(database: Db, caller: Writer, id: PathText) -> Tournament:
    return tournaments.cancel(database, caller, id)


@router.delete("/{id}", status_code=204)
def delete_tournament(database: Db, caller: Writer, id: PathText) -> None:
    """Deletes it with all its results, and stops it if it is running."""
    tournaments.remove(database, caller, id)
