"""The catalogue: strategies, their kinds, and games."""

import inspect
from collections import Counter
from collections.abc import Iterator
from typing import Any

from fastapi import APIRouter, Response

from app.api.dependencies import Db, PathText
from app.api.paging import Start
from app.catalogue.games import GAMES
from app.engine.games.shortest_path import ShortestPath
from app.engine.kinds import KINDS
from app.engine.role import Role
from app.engine.strategies.automaton import Automaton
from app.engine.strategies.tabular import Tabular
from app.errors import ConflictError, InvalidError
from app.services import definitions, references
from app.web import diagrams
from app.web.rendering import ROWS, Search, Sheet, Visiting

router = APIRouter()

MOST_LISTED, CARDS = 2_000, 48


@router.get("/strategies")
def strategies_page(
    visit: Visiting, database: Db, q: Search = "", family: Search = "", start: Start = 0
) -> Response:
    found = definitions.search(database, "strategy", q, 0, MOST_LISTED)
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
def strategy_page(visit: Visiting, database: Db, name: PathText) -> Response:
    strategy = definitions.get(database, "strategy", name)
    kind = KINDS[strategy.kind]
    return visit.page(
        "strategy",
        strategy=strategy,
        about_kind=inspect.getdoc(kind) or "",
        has_states=issubclass(kind, Tabular),
    )


def _roles(strategy: Tabular, game: str | None) -> Iterator[Role]:
    """A stored strategy names no game, so it is drawn in the first that it fits."""
    for name in [game] if game else GAMES:
        yield GAMES[name].definition.roles()[0]
    if isinstance(strategy, Automaton):
        states = strategy.states.values()
        keys = [key.rpartition(",") for state in states for key in state.next if key != "*"]
        plays = [[s.play] if isinstance(s.play, str) else list(s.play) for s in states]
        mine = [name for play in plays for name in play] + [own for own, _, _ in keys if own]
        others = ["other"] * any("*" in state.next for state in states)
        yield Role.of_actions(mine, [theirs for _, _, theirs in keys] + others)


@router.get("/parts/strategies/{name}/diagram")
async def diagram_part(visit: Visiting, database: Db, name: PathText) -> Response:
    def gather() -> dict[str, Any]:
        stored = definitions.get(database, "strategy", name)
        strategy = references.resolver(database).entrant(stored.name).definition
        cause = "its kind has no states"
        if isinstance(strategy, Tabular):
            for role in _roles(strategy, stored.game):
                try:
                    svg, is_cut_short = diagrams.state_diagram(strategy, role)
                except InvalidError as refusal:
                    cause = f"it fits no built-in game ({refusal})"
                else:
                    return {"svg": svg, "is_cut_short": is_cut_short}
        raise ConflictError(f"there is no diagram: {cause}")

    return await visit.part("diagram", gather)


@router.get("/kinds")
def kinds_page(visit: Visiting) -> Response:
    return visit.page("kinds", kinds=[(n, inspect.getdoc(k) or "", k) for n, k in KINDS.items()])


@router.get("/games")
def games_page(visit: Visiting, database: Db, q: Search = "", start: Start = 0) -> Response:
    found = definitions.search(database, "game", q, start, ROWS + 1)
    return visit.page("games", sheet=Sheet.fetched(found, start), q=q)


@router.get("/games/{name}")
def game_page(visit: Visiting, database: Db, name: PathText) -> Response:
    return visit.page("game", game=definitions.get(database, "game", name))


@router.get("/parts/games/{name}/map")
async def map_part(visit: Visiting, database: Db, name: PathText) -> Response:
    def gather() -> dict[str, Any]:
        game = references.game(database, name)[1]
        drawn = diagrams.road_map(game, {}) if isinstance(game, ShortestPath) else None
        return {"map": drawn, "paths": []}

    return await visit.part("paths", gather)
