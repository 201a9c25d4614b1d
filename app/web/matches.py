"""One match, of a tournament or of a contest."""

from collections import Counter
from typing import Any, cast

from fastapi import Response

from app.api.dependencies import Db, Finished
from app.api.paging import Start
from app.api.routing import Router
from app.engine.games import ShortestPath
from app.errors import ConflictError
from app.reports import matches, traces
from app.reports.matches import History
from app.services import tournaments
from app.services.contests import entry_matches, records
from app.web import charts, diagrams, moves
from app.web.contests import Found
from app.web.rendering import Sheet, Visit, Visiting

router = Router()

TURNS_A_PAGE, SCORED_TURNS = 200, 100_000
FIGURES = {
    "weights": "The chance of following each expert",
    "M": "M: each expert's mean payoff when followed",
    "N": "N: how many phases each expert has had",
    "totals": "Each expert's total loss",
}


def _turns(history: History) -> Sheet[Any]:
    has_more = history.start + TURNS_A_PAGE < history.turns
    return Sheet(history.payoffs[0], history.start, TURNS_A_PAGE, has_more, history.turns)


def _score(visit: Visit, history: History) -> Response:
    return visit.part("score", chart=moves.running_score(history), history=history)


@router.get("/tournaments/{id}/matches/{match_id}")
def match_page(visit: Visiting, stored: Finished, match_id: int, start: Start = 0) -> Response:
    record, match = tournaments.find(stored.database, stored.id), matches.get(stored, match_id)
    tournament = record.seen_by(visit.viewer)
    history = matches.history(stored, match_id, start, TURNS_A_PAGE)
    player, opponent = match.players
    layout, seats = stored.layout, stored.layout.place_of(match_id)
    benches = [layout.bench(seats[side], side) for side in (0, 1)]
    pairing = visit.url("tournaments", stored.id, "pairing", player=player, opponent=opponent)
    return visit.page(
        "match",
        trail=[
            (tournament.name or "Tournament", visit.url("tournaments", stored.id)),
            ("Pairing", pairing),
        ],
        parts=visit.url("parts", "tournaments", stored.id, "matches", match_id),
        match=match,
        strips=moves.strips(
            history, layout.actions, [each.names if each else [] for each in benches]
        ),
        sheet=_turns(history),
        has_trace=any(history.experts) and record.is_open_to(visit.viewer),
        has_paths=tournament.game_kind == "shortest_path" and record.is_open_to(visit.viewer),
    )


@router.get("/contests/{name}/matches/{match_id}")
def contest_match_page(
    visit: Visiting, database: Db, contest: Found, match_id: int, start: Start = 0
) -> Response:
    match, history = entry_matches.read(
        database,
        contest,
        visit.viewer,
        lambda met: (met.match(match_id), met.history(match_id, start, TURNS_A_PAGE)),
    )
    player, opponent = match.players
    pairing = visit.url("contests", contest.name, "matches", player=player, opponent=opponent)
    return visit.page(
        "match",
        trail=[(contest.name, visit.url("contests", contest.name)), ("Pairing", pairing)],
        parts=visit.url("parts", "contests", contest.name, "matches", match_id),
        match=match,
        strips=moves.strips(history, records.rules(database, contest).game.actions),
        sheet=_turns(history),
        has_trace=False,
        has_paths=False,
    )


@router.get("/parts/tournaments/{id}/matches/{match_id}/score")
def score_part(visit: Visiting, stored: Finished, match_id: int) -> Response:
    return _score(visit, matches.history(stored, match_id, 0, SCORED_TURNS))


@router.get("/parts/contests/{name}/matches/{match_id}/score")
def contest_score_part(visit: Visiting, database: Db, contest: Found, match_id: int) -> Response:
    history = entry_matches.read(
        database, contest, visit.viewer, lambda met: met.history(match_id, 0, SCORED_TURNS)
    )
    return _score(visit, history)


@router.get("/parts/tournaments/{id}/matches/{match_id}/trace")
def trace_part(visit: Visiting, stored: Finished, match_id: int) -> Response:
    trace = traces.of(stored, match_id)
    figures = [
        (player, FIGURES[figure], charts.table_lines(trace.turns, learner.experts, table))
        for player, learner in zip(trace.players, trace.learners, strict=True)
        if learner
        for figure, table in cast(dict[str, Any], learner.figures).items()
        if figure in FIGURES
    ]
    return visit.part("trace", figures=figures, trace=trace)


@router.get("/parts/tournaments/{id}/matches/{match_id}/paths")
def paths_part(visit: Visiting, stored: Finished, match_id: int, start: Start = 0) -> Response:
    tournaments.find(stored.database, stored.id).must_be_open_to(visit.viewer, "its graph")
    game = stored.schedule.sides[0].view.game
    if not isinstance(game, ShortestPath):
        raise ConflictError("only a game on a graph has paths")
    history = matches.history(stored, match_id, start, TURNS_A_PAGE)
    taken = cast(list[list[int]], history.actions[0])
    uses = Counter(edge for path in taken for edge in path)
    nodes = {str(path): [game.source, *(game.edges[e][1] for e in path)] for path in taken}
    key = [m for strip in moves.strips(history) if not strip.is_experts for m in strip.key]
    return visit.part(
        "paths",
        map=diagrams.road_map(game, {e: count / len(taken) for e, count in uses.items()}),
        paths=[(mark, nodes[mark.name]) for mark in key],
    )
