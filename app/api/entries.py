from typing import Annotated

from fastapi import Path, Request, Response

from app.api import costly, following
from app.api.contests import Entered, Found, address
from app.api.dependencies import Db, IdempotencyKey, Mine, Reader, Writer
from app.api.paging import Window
from app.api.routing import Router
from app.api.waiting import Wait
from app.schemas.common import Page
from app.schemas.contests import (
    Disqualification,
    Encounter,
    Entry,
    Lookalikes,
    NewEntry,
    NewPractice,
    Practice,
)
from app.services.contests import entries, entry_matches, practice, records, rulings, submissions

router = Router(prefix="/contests/{name}", tags=["entries"])

EntryId = Annotated[int, Path(ge=1, lt=2**31)]


@router.post("/practice", response_model=Practice)
def practise(database: Db, caller: Writer, contest: Entered, body: NewPractice) -> Response:
    """Plays against the house at once. It stores nothing and costs no quota."""
    return costly.json_response(practice.play(database, contest, caller, body))


@router.post("/entries", status_code=202)
async def submit_entry(
    request: Request,
    response: Response,
    database: Db,
    caller: Writer,
    contest: Entered,
    body: NewEntry,
    wait: Wait,
    idempotency_key: IdempotencyKey = None,
) -> Entry:
    """It becomes the caller's one active entry. `Prefer: wait` answers once it is ranked."""
    entry_id = await costly.run(
        submissions.submit, database, contest, caller, body, idempotency_key
    )
    response.headers["Location"] = f"{address(request, contest.name)}/entries/{entry_id}"
    return await read_entry(database, caller, contest, entry_id, wait)


@router.get("/entries")
def list_entries(
    database: Db,
    viewer: Reader,
    contest: Found,
    window: Window,
    mine: Mine = False,
) -> Page[Entry]:
    """Your own versions, oldest first. The staff get everyone's."""
    return window.page(entries.listed(database, contest, viewer, mine, *window.bounds))


@router.get("/entries/{id}")
async def read_entry(
    database: Db, viewer: Reader, contest: Found, id: EntryId, wait: Wait
) -> Entry:
    def read() -> Entry:
        return entries.get(database, records.latest(database, contest.id), viewer, id)

    return await following.until(
        database, contest.id, wait, read, lambda entry: entry.status != "queued"
    )


@router.get("/entries/{id}/results")
def list_entry_results(
    database: Db, viewer: Reader, contest: Found, id: EntryId, window: Window
) -> Page[Encounter]:
    """Against each opponent, in the order of the leaderboard."""
    found = entry_matches.read(database, contest, viewer, lambda met: met.encounters(id))
    start, limit = window.bounds
    return window.page(found[start : start + limit])


@router.post("/entries/{id}/disqualify")
def disqualify_entrant(
    database: Db, caller: Writer, contest: Found, id: EntryId, body: Disqualification | None = None
) -> Entry:
    """Takes its author off the leaderboard, and ranks the rest as if they had never entered."""
    body = body or Disqualification()
    return rulings.rule(database, contest, caller, id, body.reason, body.withdraw)


@router.post("/entries/{id}/reinstate")
def reinstate_entrant(database: Db, caller: Writer, contest: Found, id: EntryId) -> Entry:
    return rulings.rule(database, contest, caller, id, None)


@router.get("/identical")
def list_identical_entries(
    database: Db, viewer: Reader, contest: Found, window: Window
) -> Page[Lookalikes]:
    """Groups of active entries that make the same moves against a fixed set of opponents."""
    start, limit = window.bounds
    return window.page(entries.lookalikes(database, contest, viewer)[start : start + limit])
