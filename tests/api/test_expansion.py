"""A small request that expands hugely counts as large."""

import pytest

from app.local import named

DEEP = {"own_depth": 8, "their_depth": 8, "table": {}, "default": "C"}
WIDE = {"kind": "expert_costs", "actions": [f"e{n}" for n in range(10_000)]}


def many(count, kind, **fields):
    return [named(f"{kind} {n}", kind, **fields) for n in range(count)]


@pytest.mark.parametrize(
    ("request_", "limit"),
    [
        ({"players": [named("x", "lookup", **DEEP | {"own_depth": 60})]}, "states"),
        ({"players": [named("x", "sea", experts=many(5000, "lookup", **DEEP))]}, "strategy tables"),
        (
            {"game": WIDE, "players": many(2000, "hedge"), "opponents": many(1, "random_costs")},
            "strategies in a tournament",
        ),
        (
            {
                "game": WIDE,
                "players": many(1000, "constant", play="e1"),
                "opponents": many(1000, "random_costs"),
                "turns": 1,
                "repetitions": 1,
            },
            "uncompressed results",
        ),
        (
            {"players": many(99, "hedge"), "edges": [["hedge 0", "hedge 1"]], "repetitions": 10**6},
            "entrants times the repetitions",
        ),
        ({"players": many(5000, "imitate")}, "matches in a tournament"),
    ],
    ids=["lookup", "experts", "default experts", "ledger", "scores", "matches"],
)
def test_it_is_refused_by_a_limit(sqlite_api, request_, limit):
    response = sqlite_api.post("/v1/tournaments", json={"game": "prisoners-dilemma"} | request_)
    assert response.status_code == 422
    assert "limit" in response.json()["detail"]
    assert limit in response.json()["detail"]
