"""The catalogue: strategies, their kinds, and games."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from fastapi import Response

from app.api.definitions import Owner
from app.api.dependencies import Db, PathText
from app.api.paging import Start
from app.api.routing import Router
from app.engine.games import SEATS, Matrix, SeatView, ShortestPath
from app.engine.planning import KINDS
from app.engine.strategies.automaton import Automaton
from app.engine.strategies.tabular import Tabular
from app.errors import ConflictError, InvalidError
from app.schemas.definitions import Stored
from app.services.definitions import finding, references
from app.services.people.access import Caller
from app.storage.database import Database
from app.web import diagrams
from app.web.rendering import ROWS, Search, Sheet, Visiting

router = Router()

MOST_LISTED, MOST_TRIED, CARDS = 2_000, 30, 48


@router.get("/strategies")
def strategies_page(
    visit: Visiting, database: Db, q: Search = "", family: Search = "", start: Start = 0
) -> Response:
    found = finding.search(database, visit.viewer, "strategy", q, 0, MOST_LISTED)
    families = Counter(each.family or "stored" for each in found)
    chosen = [each for each in found if family in ("", each.family or "stored")]
    return visit.page(
        "strategies",
        sheet=Sheet.cut(chosen, start, CARDS),
        families=sorted(families.items()),
        family=family,
        q=q,
    )


@router.get("/strategies/{name}")
def strategy_page(visit: Visiting, database: Db, name: PathText, owner: Owner = None) -> Response:
    strategy = finding.get(database, visit.viewer, "strategy", name, owner_id=owner)
    kind = KINDS[strategy.kind]
    return visit.page(
        "strategy",
        strategy=strategy,
        about_kind=kind.about(),
        has_states=issubclass(kind, Tabular),
    )


def _games_to_try(
    database: Database, viewer: Caller | None, stored: Stored, strategy: Tabular, others: list[str]
) -> Iterator[tuple[str | None, tuple[SeatView, ...]]]:
    """Its own game. Without one, an automaton's own actions, or the games that there are."""
    if game := references.made_for(database, stored):
        yield stored.game, game.views()
    elif isinstance(strategy, Automaton) and not strategy.adapt:
        yield None, (strategy.own_view(),)
    else:
        for name in others:
            yield name, references.game(database, viewer, name)[1].views()


@router.get("/parts/strategies/{name}/diagram")
def diagram_part(
    visit: Visiting, database: Db, name: PathText, owner: Owner = None, game: Search = ""
) -> Response:
    stored = finding.get(database, visit.viewer, "strategy", name, owner_id=owner)
    strategy = references.as_named(stored).definition
    if not isinstance(strategy, Tabular):
        raise ConflictError("there is no diagram: its kind has no states")
    games = finding.by_name(database, visit.viewer, "game", MOST_LISTED)
    games.sort(key=lambda each: not each.built_in)
    names = [each.name for each in games if each.kind == "matrix"]
    tried = _games_to_try(database, visit.viewer, stored, strategy, names[:MOST_TRIED])
    if game:
        tried = iter([(game, references.game(database, visit.viewer, game)[1].views())])
    shown: dict[str, Any] = {"games": names, "svg": None}
    for game_name, views in tried:
        for view in views:
            try:
                svg, is_cut_short = diagrams.state_diagram(strategy, view)
            except InvalidError as refusal:
                shown = {"game": game_name, "cause": str(refusal)} | shown
            else:
                seat = None if views[0] is views[-1] else SEATS[view.side]
                matrix = view.game if isinstance(view.game, Matrix) else None
                drawn = {"svg": svg, "is_cut_short": is_cut_short, "matrix": matrix}
                return visit.part("diagram", **shown | drawn | {"game": game_name, "seat": seat})
    return visit.part("diagram", **shown)


@router.get("/kinds")
def kinds_page(visit: Visiting) -> Response:
    return visit.page("kinds", kinds=[(n, k.about(), k) for n, k in KINDS.items()])


@router.get("/games")
def games_page(visit: Visiting, database: Db, q: Search = "", start: Start = 0) -> Response:
    found = finding.search(database, visit.viewer, "game", q, start, ROWS + 1)
    return visit.page("games", sheet=Sheet.fetched(found, start), q=q)


@router.get("/games/{name}")
def game_page(visit: Visiting, database: Db, name: PathText, owner: Owner = None) -> Response:
    game = finding.get(database, visit.viewer, "game", name, owner_id=owner)
    return visit.page("game", game=game)


@router.get("/parts/games/{name}/map")
def map_part(visit: Visiting, database: Db, name: PathText, owner: Owner = None) -> Response:
    game = references.game(database, visit.viewer, name, owner)[1]
    drawn = diagrams.road_map(game, {}) if isinstance(game, ShortestPath) else None
    return visit.part("paths", map=drawn, paths=[])
