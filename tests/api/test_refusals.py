"""A bad request gets a 422 that names the place and the cause, and stores nothing."""

import json

import pytest

from app.local import named


def automaton(start="a", **changes):
    state = {"play": "C", "next": {"*": "a"}} | changes
    return {"players": [named("x", "automaton", start=start, states={"a": state})]}


def nested(depth):
    return named("n", "hedge", experts=[nested(depth - 1)]) if depth else "tit-for-tat"


STATE = "players[0].definition.states.a"
TWO_BY_THREE = {
    "kind": "matrix",
    "actions": [["U", "D"], ["L", "M", "R"]],
    "payoffs": [[[0, 0]] * 3] * 2,
}
CASES = [
    ({"noise": 1.5}, "noise", "less than or equal to 1"),
    ({"noise": float("nan")}, "noise", "finite"),
    ({"turns": True}, "turns", "whole number"),
    ({"turns": 0}, "turns", "greater than or equal to 1"),
    ({"turn": 5}, "turn", "no such field"),
    ({"prob_end": 1e-15}, "prob_end", "limit"),
    ({"game": "prisoner-dilemma"}, "game", "did you mean 'prisoners-dilemma'"),
    (
        {"game": TWO_BY_THREE | {"payoffs": [[[0, 0]] * 2] * 2}},
        "game",
        "2 cells for 3 column actions",
    ),
    ({"game": TWO_BY_THREE | {"actions": [["a,b"], ["c"]]}}, "game.actions[0][0]", "no comma"),
    ({"game": TWO_BY_THREE}, "players[0].definition", "copies the opponent's actions"),
    (
        {"game": "rock-paper-scissors", "players": ["grudger"]},
        "players[0].definition",
        "'grudger' cannot play",
    ),
    ({"players": []}, "players", "at least 1"),
    ({"players": [7]}, "players[0]", "a strategy's name"),
    ({"players": ["tit-for-tot"]}, "players[0]", "did you mean 'tit-for-tat'"),
    ({"players": ["tit-for-tat", "TFT"]}, "players[1]", "two entrants are named 'tit-for-tat'"),
    ({"players": [named("x", "oracle")]}, "players[0].definition", "no kind 'oracle'"),
    ({"players": [{"name": "x", "definition": {}}]}, "players[0].definition", 'with a "kind"'),
    ({"players": [{"name": "x", "definition": "sea"}]}, "players[0].definition", "be an object"),
    ({"game": {"name": "x", "definition": TWO_BY_THREE}}, "game", "just the definition"),
    ({"players": [named("x", "constant")]}, "players[0].definition.play", "required"),
    (
        {"players": [named("x", "sea", experts=["x"])]},
        "players[0].definition.experts[0]",
        "includes itself",
    ),
    (
        {"players": [named("x", "cost_table", costs=[[1, 2]])]},
        "players[0].definition",
        "reveals costs",
    ),
    (
        {"opponents": [named("tit-for-tat", "constant", play="D")]},
        "opponents[0]",
        "two different entrants",
    ),
    ({"edges": [["tit-for-tat", "nobody"]]}, "edges[0][1]", "not one of the players"),
    ({"failure_action": "X"}, "failure_action", "no action 'X'"),
    (automaton(play={"C": 0.3, "D": 0.4}), f"{STATE}.play", "sum to 0.7"),
    (automaton(play="X"), f"{STATE}.play", "no action 'X'"),
    (automaton(start="b"), "players[0].definition.start", "no state 'b'"),
    (automaton(next={"*": "b"}), f"{STATE}.next.*", "no state 'b'"),
    (automaton(next={"C,X": "a", "*": "a"}), f"{STATE}.next.C,X", "no action 'X'"),
    (automaton(next={"C": "a"}), f"{STATE}.next", "no transition for the opponent's 'D'"),
    (
        automaton(next={"C": "a", "C,D": "a"}),
        f"{STATE}.next",
        "no transition for the outcome 'D,D'",
    ),
    ({"players": [nested(9)]}, "players[0]" + ".definition.experts[0]" * 9, "limit of 8 levels"),
    ({"players": [named("\ud800", "cycle", play="*")]}, "players[0].name", "unicode"),
]


@pytest.mark.parametrize(("changes", "field", "cause"), CASES)
def test_a_bad_tournament(api, changes, field, cause):
    body = {"game": "prisoners-dilemma", "players": ["tit-for-tat"]} | changes
    newest = api.read("/v1/tournaments", limit=1)["items"]
    response = api.post(
        "/v1/tournaments", content=json.dumps(body), headers={"Content-Type": "application/json"}
    )
    assert (response.status_code, response.headers["Content-Type"]) == (
        422,
        "application/problem+json",
    )
    (error,) = response.json()["errors"]
    assert error["field"] == field
    assert cause in error["cause"]
    assert [item["id"] for item in api.read("/v1/tournaments", limit=1)["items"]] == [
        item["id"] for item in newest
    ]


@pytest.mark.parametrize(
    ("content", "media_type", "status", "cause"),
    [
        (b"{", "application/json", 422, "not JSON"),
        (b"[]", "application/json", 422, "JSON object"),
        (b"{}", "application/x-www-form-urlencoded", 422, "Content-Type: application/json"),
        (b" " * (32 * 2**20 + 1), "application/json", 413, "33,554,432 bytes"),
        ([b" " * 2**20] * 33, "application/json", 413, "33,554,432 bytes"),
    ],
    ids=["cut short", "a list", "a form", "too long", "too long in chunks"],
)
def test_a_bad_body(sqlite_api, content, media_type, status, cause):
    response = sqlite_api.post(
        "/v1/tournaments", content=content, headers={"Content-Type": media_type}
    )
    assert response.status_code == response.json()["status"] == status
    assert cause in response.json()["detail"]


def test_too_much_work(sqlite_api):
    body = {"game": "prisoners-dilemma", "players": ["random"], "turns": 1e9, "repetitions": 1e6}
    response = sqlite_api.post("/v1/tournaments", json=body)
    assert response.status_code == 422
    assert "processor seconds" in response.json()["detail"]


@pytest.mark.parametrize("key", [None, "wrong"])
def test_writes_need_a_key(sqlite_server, key):
    response = sqlite_server.api(key).post("/v1/tournaments", json={})
    assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
