from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool

from app.api import following
from app.api.dependencies import Db, Mine, PathText, Reader, Writer
from app.api.keys import CSV, csv_file
from app.api.paging import Window
from app.api.proxies import root_of
from app.api.routing import Router
from app.api.waiting import Wait
from app.schemas.common import Page
from app.schemas.contests import Contest, NewContest, Terms
from app.schemas.keys import IssuedKey, Joining
from app.services.contests import grades, lifecycle, records
from app.services.contests.records import Record

router = Router(prefix="/contests", tags=["contests"])
joining = Router(prefix="/contests", tags=["contests"])


def _found(database: Db, viewer: Reader, name: PathText) -> Record:
    return records.find_visible(database, viewer, name)


def _named(database: Db, name: PathText) -> Record:
    return records.find(database, name)


Found = Annotated[Record, Depends(_found)]
# For the ways in, which tell an outsider why they may not enter.
Entered = Annotated[Record, Depends(_named)]


def address(request: Request, contest_name: str) -> str:
    return f"{root_of(request.scope)}/v1/contests/{quote(contest_name, safe='')}"


@router.post("", status_code=201)
def create_contest(
    request: Request, response: Response, database: Db, caller: Writer, body: NewContest
) -> Contest:
    """For an organiser or an admin."""
    response.headers["Location"] = address(request, body.name)
    return lifecycle.create(database, caller, body)


@router.get("")
def list_contests(
    database: Db, viewer: Reader, window: Window, mine: Mine = False
) -> Page[Contest]:
    """Those that you may see, newest first."""
    return window.page(lifecycle.recent(database, viewer, *window.bounds, mine=mine))


@router.get("/{name}")
async def read_contest(database: Db, viewer: Reader, contest: Found, wait: Wait) -> Contest:
    """`Prefer: wait` answers once the final has been played."""

    def read() -> Contest:
        return lifecycle.show(database, records.latest(database, contest.id), viewer)

    return await following.until(
        database, contest.id, wait, read, lambda shown: shown.status == "finished"
    )


@router.patch("/{name}")
def change_contest(database: Db, caller: Writer, contest: Found, body: Terms) -> Contest:
    return lifecycle.change(database, contest, caller, body)


@router.delete("/{name}", status_code=204)
def delete_contest(database: Db, caller: Writer, contest: Found) -> None:
    """Deletes it with all its entries and results. The keys stay."""
    lifecycle.remove(database, contest, caller)


@router.post("/{name}/close", status_code=202)
async def close_contest(
    request: Request, response: Response, database: Db, caller: Writer, contest: Found, wait: Wait
) -> Contest:
    """Closes it now, and queues the final."""
    await run_in_threadpool(lifecycle.close, database, contest, caller)
    response.headers["Location"] = address(request, contest.name)
    return await read_contest(database, caller, contest, wait)


@router.get("/{name}/grades.csv", response_class=Response, responses={200: CSV})
def download_grades(database: Db, caller: Writer, contest: Found) -> Response:
    return csv_file("".join(grades.csv(database, contest, caller)), "grades.csv")


@joining.post("/{name}/join", status_code=201)
def join_contest(database: Db, contest: Entered, body: Joining) -> IssuedKey:
    """Gives an entrant's key for the join code. It needs no key."""
    return lifecycle.join(database, contest, body)
