"""A stored strategy is drawn as it plays its own game."""

import pytest

from tests.contests import answer
from tests.pages import read

DONATION = {
    "kind": "matrix",
    "actions": [["C", "D"]] * 2,
    "payoffs": [[[2, 2], [-1, 3]], [[3, -1], [0, 0]]],
}
EXTORTER = {"kind": "zero_determinant", "slope": 0.5, "phi": 0.1}
LONER = {
    "kind": "automaton",
    "start": "kind",
    "states": {
        "kind": {"play": "C", "next": {"C": "kind", "D": "cross", "L": "away"}},
        "cross": {"play": "D", "next": {"*": "kind"}},
        "away": {"play": "C", "next": {"*": "away"}},
    },
}
PRICER = {
    "kind": "automaton",
    "start": "dear",
    "states": {
        "dear": {"play": "High", "next": {"High": "dear", "*": "war"}},
        "war": {"play": "Low", "next": {"*": "truce"}},
        "truce": {"play": "Mid", "next": {"*": "dear"}},
    },
}


def game_of(*actions):
    return {"kind": "matrix", "actions": [actions] * 2, "payoffs": [[[1, 1]] * 3] * 3}


@pytest.fixture
def owner(sqlite_api, sqlite_server):
    key = answer(sqlite_api.post("/v1/keys", json={"name": "drawer"}), 201)["key"]
    with sqlite_server.api(key) as client:
        yield client


def drawn(owner, definition, game=None, game_name=None):
    if game_name:
        answer(owner.post("/v1/games", json={"name": game_name, "definition": game}), 201)
    body = {"name": "drawn", "definition": definition, "game": game_name or game}
    answer(owner.post("/v1/strategies", json=body), 201)
    (part,) = read(owner, "/strategies/drawn").values("data-part")
    return read(owner, part).text


@pytest.mark.parametrize(
    ("game_name", "caption"),
    [("gift", "As it plays gift"), (None, "stored with. C D C 2 , 2 −1 , 3")],
)
def test_chances_come_from_its_own_payoffs(owner, game_name, caption):
    text = drawn(owner, EXTORTER, DONATION, game_name)
    assert caption in text
    # Press and Dyson: p = (1, 1, 0, 0) + phi (slope × own − theirs), where P is 0.
    for chance in ("C 90%", "C 65%", "C 25%"):
        assert chance in text


def test_without_a_game_it_names_the_one_that_it_is_drawn_in(owner):
    assert "As it plays prisoners-dilemma" in drawn(owner, EXTORTER)
    answer(owner.post("/v1/games", json={"name": "gift", "definition": DONATION}), 201)
    assert "C 65%" in read(owner, "/parts/strategies/drawn/diagram?game=gift").text
    assert (
        "cannot be drawn in shapley"
        in read(owner, "/parts/strategies/drawn/diagram?game=shapley").text
    )


@pytest.mark.parametrize(
    ("definition", "game", "parts"),
    [
        (LONER, game_of(*"CDL"), ["As it plays own", "away C", "0->2 L"]),
        (LONER, None, ["actions that it names", "away C", "0->2 L"]),
        (PRICER, game_of("High", "Mid", "Low"), ["As it plays own", "0->1 Mid | Low", "truce Mid"]),
        (PRICER, None, ["actions that it names", "0->0 High", "0->1 other", "truce Mid"]),
    ],
)
def test_an_automaton_has_all_its_states(owner, definition, game, parts):
    text = drawn(owner, definition, game, game and "own")
    assert [part for part in parts if part not in text] == []
