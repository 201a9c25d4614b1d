"""Results in memory and in storage give the same reports."""

import pytest
from pydantic_core import from_json, to_json

from app.local import named, run, setup
from app.reports import curves, evolution, exports, matches, outcomes, payoffs, regret, traces
from app.reports.standings import standings
from tests.contests import brittle
from tests.cost_games import DIAMOND, experts

LEARNER = named("learner", "hedge")
COSTS = {"opponents": [named("rival", "random_costs")], "prob_end": 0.02}
TOURNAMENTS = {
    "round robin": {
        "players": [LEARNER, named("rival", "sea", experts=["grudger", "random"]), "tit-for-tat"],
        "noise": 0.05,
        # Enough for several tiles.
        "repetitions": 2000,
    },
    "a program that fails": {
        "players": [
            LEARNER,
            named("rival", "imitate"),
            named("z", **brittle("C", "len(mine) > 99")),
        ],
        "turns": 120,
    },
    "costs": {"players": [LEARNER], "game": experts(3), **COSTS},
    "paths": {"players": [named("learner", "lazy_leader")], "game": DIAMOND, **COSTS},
}


@pytest.mark.parametrize("name", TOURNAMENTS)
def test_every_report_is_the_same(api, name):
    request = TOURNAMENTS[name]
    path, results = api.play(**request), run(setup(**request))
    match = matches.page(results, "learner", "rival")[3]
    lists = {
        "standings": standings(results),
        "matches": matches.page(results),
        "regret": regret.page(results),
    }
    wholes = {
        "payoffs": from_json(b"".join(payoffs.payoffs_json(*payoffs.payoffs(results)))),
        "curves?player=learner&opponent=rival": curves.of(results, "learner", "rival"),
        f"matches/{match.id}/history": dict(matches.history(results, match.id)),
        f"matches/{match.id}/trace": traces.of(results, match.id),
    }
    if name != "paths":
        lists["outcomes"] = outcomes.page(results, None, None, 0, 100)[0]
    if "opponents" not in request:
        wholes["evolution/replicator"] = evolution.replicator(results)
        wholes["evolution/fixation"] = evolution.fixation(results)

    for route, report in lists.items():
        assert api.read(f"{path}/{route}")["items"] == from_json(to_json(report)), route
    for route, report in wholes.items():
        assert api.read(f"{path}/{route}") == from_json(to_json(report)), route
    for file in ("standings.csv", "matches.csv"):
        written = getattr(exports, file.replace(".", "_"))(results)
        assert api.get(f"{path}/{file}").content == b"".join(written)
