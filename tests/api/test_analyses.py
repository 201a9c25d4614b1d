"""Analyses with known answers, asked for without a key."""

import pytest

from app.local import named

WIDE_GAME = {"kind": "matrix", "actions": [list("CDEF")] * 2, "payoffs": [[[0, 0]] * 4] * 4}


def automaton(start, **states):
    states = {name: {"play": play, "next": moves} for name, (play, moves) in states.items()}
    return named("automaton", "automaton", start=start, states=states)


@pytest.fixture
def ask(sqlite_server):
    with sqlite_server.api(key=None) as api:
        yield lambda route, **body: api.post(
            f"/v1/analyses/{route}", json={"game": "prisoners-dilemma"} | body
        )


@pytest.mark.parametrize(
    ("player", "opponent", "noise", "flexible", "payoffs"),
    [
        ("always-cooperate", "tit-for-tat", 0, True, [3, 3]),
        ("always-defect", "tit-for-tat", 0, True, [1, 1]),
        ("always-cooperate", "grudger", 0, False, [3, 3]),
        ("tit-for-tat", "tit-for-tat", 0, False, [3, 3]),
        ("tit-for-tat", "tit-for-tat", 0.05, True, [2.25, 2.25]),
    ],
)
def test_long_run(ask, player, opponent, noise, flexible, payoffs):
    answer = ask("long-run", player=player, opponent=opponent, noise=noise).json()
    assert (answer["flexible"], answer["payoffs"]) == (flexible, pytest.approx(payoffs))


def test_an_imported_extortioner(ask, sqlite_api):
    vector = {"four_vector": [11 / 13, 1 / 2, 7 / 26, 0]}
    definition = sqlite_api.post("/v1/imports/axelrod", json=vector).json()["definition"]
    answer = ask("long-run", player=named("ZD", **definition), opponent="always-cooperate").json()
    assert answer["payoffs"] == pytest.approx([41 / 11, 21 / 11])


@pytest.mark.parametrize(
    ("opponent", "total"),
    [("tit-for-tat", 602), ("always-cooperate", 1000), ("tit-for-two-tats", 802)],
)
def test_best_response(ask, opponent, total):
    answer = ask("best-response", opponent=opponent, turns=200).json()
    assert answer == {"total": total, "upper_bound": False}


def test_a_hidden_state_gives_an_upper_bound(ask):
    toss = {"heads": 0.5, "tails": 0.5}
    coin = automaton(toss, heads=("H", {"*": toss}), tails=("T", {"*": toss}))
    answer = ask("best-response", game="matching-pennies", opponent=coin, turns=10).json()
    assert answer == {"total": 10, "upper_bound": True}


def test_each_has_its_own_seat(ask):
    payoffs = [[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]]
    game = {"kind": "matrix", "actions": [["a", "b"], ["x", "y", "z"]], "payoffs": payoffs}
    player, opponent = (automaton("s", s=(action, {"*": "s"})) for action in "az")
    assert ask("long-run", game=game, player=player, opponent=opponent).json()["payoffs"] == [5, 6]
    assert ask("best-response", game=game, opponent=opponent, turns=3).json()["total"] == 33


@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        ({"player": named("H", "hedge")}, "player", "'hedge', which is no automaton"),
        ({"opponent": "tit-for-tot"}, "opponent", "tit-for-tat"),
        ({"player": automaton("s", s=("X", {"*": "s"}))}, "player.definition", "no action 'X'"),
        (
            {"game": WIDE_GAME, "player": named("P", "patient", patience=99_999, adapt=False)},
            "player.definition",
            "transitions of one automaton",
        ),
        ({"game": {"kind": "expert_costs", "actions": ["a"]}}, "game", "matrix game"),
    ],
)
def test_refusals(ask, body, field, words):
    response = ask("long-run", **{"player": "grudger", "opponent": "grudger"} | body)
    (error,) = response.json()["errors"]
    assert response.status_code == 422
    assert error["field"].startswith(field)
    assert words in error["cause"]
