"""Contests: the leaderboard, and an entry's results. The services withhold what is secret."""

from typing import Annotated

from fastapi import Depends, Response

from app.api.dependencies import Db, PathText, Reader
from app.api.entries import EntryId
from app.api.insight import Entrant
from app.api.paging import Start
from app.api.routing import Router, quick
from app.errors import ConflictError, ForbiddenError, NotFoundError, UnauthorizedError
from app.services.contests import boards, entries, entry_matches, lifecycle, records
from app.services.contests.records import Record
from app.web.rendering import ROWS, Search, Sheet, Visiting, matching

router = Router(prefix="/contests")

PROJECTED_ROWS = 10


def _found(database: Db, viewer: Reader, name: PathText) -> Record:
    """A student who follows a link to their class's contest is asked to sign in, or to join."""
    try:
        return records.find_visible(database, viewer, name)
    except NotFoundError:
        if viewer is None and records.find(database, name):
            raise UnauthorizedError("the contest is only for its class") from None
        raise


Found = Annotated[Record, Depends(_found)]


@router.get("")
def contests_page(visit: Visiting, database: Db, start: Start = 0) -> Response:
    found = list(lifecycle.recent(database, visit.viewer, start, ROWS + 1))
    return visit.page("contests", sheet=Sheet.fetched(found, start))


@router.get("/{name}")
@quick
def leaderboard_page(
    visit: Visiting,
    database: Db,
    contest: Found,
    q: Search = "",
    start: Start = 0,
    projected: bool = False,
) -> Response:
    board = boards.load(database, contest)
    # A whole hall reads the projector, whoever has signed in to it.
    reader = None if projected else visit.viewer
    seen = [board.seen(row, contest, reader) for row in board.rows]
    rows = matching(seen, q, lambda row: f"{row.name} {row.entrant or ''}")
    player = reader and board.by_holder.get(reader.id)
    return visit.page(
        "leaderboard",
        contest=lifecycle.show(database, contest, visit.viewer),
        version=board.version,
        sheet=Sheet.cut(rows, start, PROJECTED_ROWS if projected else ROWS),
        own=board.standings.get(player.id) if player else None,
        latest=entries.latest_own(database, contest, reader) if reader and player else None,
        runs_it=contest.is_run_by(visit.viewer),
        q=q,
        projected=projected,
    )


@router.get("/{name}/entries/{id}")
def entry_page(
    visit: Visiting, database: Db, contest: Found, id: EntryId, q: Search = "", start: Start = 0
) -> Response:
    entry = entries.get(database, contest, visit.viewer, id)
    sheet = withheld = None
    try:
        met = entry_matches.read(database, contest, visit.viewer, lambda met: met.encounters(id))
        sheet = Sheet.cut(matching(met, q, lambda row: row.opponent), start)
    except (ForbiddenError, ConflictError) as refusal:
        withheld = refusal.cause
    return visit.page(
        "entry", contest_name=contest.name, entry=entry, sheet=sheet, withheld=withheld, q=q
    )


@router.get("/{name}/matches")
def contest_pairing_page(
    visit: Visiting,
    database: Db,
    contest: Found,
    player: Entrant,
    opponent: Entrant,
    start: Start = 0,
) -> Response:
    found = entry_matches.read(
        database, contest, visit.viewer, lambda met: met.page(player, opponent, start, ROWS + 1)
    )
    return visit.page(
        "contest_pairing",
        contest_name=contest.name,
        player=player,
        opponent=opponent,
        sheet=Sheet.fetched(found, start),
    )
