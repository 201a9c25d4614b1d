"""The front page, and the form that starts a tournament."""

from fastapi import Response

from app.api.dependencies import Db
from app.api.routing import Router
from app.engine.planning import KINDS
from app.errors import InvalidError
from app.schemas.definitions import Stored
from app.services import tournaments
from app.services.contests import lifecycle
from app.services.definitions import built_ins, finding, references
from app.services.people.access import Caller
from app.storage import cache
from app.storage.database import Database
from app.web.rendering import Search, Visiting

router = Router()

SHOWN, CONTESTS_SEARCHED, MOST_CHOICES = 6, 30, 2_000


@router.get("/")
def front_page(visit: Visiting, database: Db) -> Response:
    contests = list(lifecycle.recent(database, visit.viewer, 0, CONTESTS_SEARCHED))
    return visit.page(
        "front",
        contests=[contest for contest in contests if contest.status != "finished"][:SHOWN],
        tournaments=tournaments.recent(database, visit.viewer, SHOWN),
        games=finding.by_name(database, visit.viewer, "game", MOST_CHOICES),
    )


def _fitting(database: Database, viewer: Caller | None, game: Stored) -> set[str]:
    """The built-in strategies that can play a game."""

    def find() -> tuple[set[str], int]:
        view = references.game(database, viewer, game.name, game.owner_id)[1].views(turns=200)[0]
        resolver, names = references.resolver(database, None), set()
        for strategy in built_ins.listed("strategy"):
            try:
                resolver.entrant(strategy.name).definition.build(view)
            except InvalidError:
                continue
            names.add(strategy.name)
        return names, 100 * len(names)

    return cache.kept(("fitting", game.owner_id, game.name, game.created_at), find)


@router.get("/parts/picker")
def picker_part(visit: Visiting, database: Db, game: Search) -> Response:
    found = finding.get(database, visit.viewer, "game", game)
    fitting = _fitting(database, visit.viewer, found)
    everyone = finding.by_name(database, visit.viewer, "strategy", MOST_CHOICES)
    choices = [each for each in everyone if not each.built_in or each.name in fitting]
    choices.sort(key=lambda each: (each.family != "classics", each.built_in))
    opponents = [each for each in choices if KINDS[each.kind].reveals_costs]
    return visit.part(
        "picker",
        players=[each for each in choices if not KINDS[each.kind].reveals_costs],
        opponents=None if found.kind == "matrix" else opponents,
    )
