import numpy as np
import pytest

from app.errors import InvalidError
from tests.playing import Duel
from tests.replies import build, game_of, replies

RPS = "rock-paper-scissors"
OWN_COUNT = {"C": {"C": 1}, "D": {"D": 1}}


def frequency(**fields):
    return {"kind": "discounted_frequency", **fields}


def test_beta_runs_from_the_last_turn_to_all_turns():
    assert replies(frequency(beta=0), "RRRSSP", RPS) == "RPPPRR"
    assert replies(frequency(beta=1), "RRRSSP", RPS) == "RPPPPR"


def test_a_threshold():
    strategy = frequency(beta=0.5, weights={"D": {"D": 1}}, bias={"C": 1.2})
    assert replies(strategy, "DDCDCCD") == "CCDCDCC"


@pytest.mark.parametrize("beta", [0.3, 0.9, 1])
@pytest.mark.parametrize("window", [None, 1, 7])
def test_it_plays_a_best_response_to_tau(beta, window):
    payoffs = np.random.default_rng(3).normal(size=(3, 4))
    strategy = frequency(beta=beta, window=window, opening=["c", "b"])
    mine, theirs = Duel(strategy, "random", game_of(payoffs), turns=200).moves()
    expected = "cb"
    for turn in range(2, 200):
        tau = np.zeros(4)
        for age, action in enumerate(theirs[:turn][::-1][:window]):
            tau["ABCD".index(action)] += beta**age
        expected += "abc"[np.argmax(payoffs @ tau)]
    assert mine == expected


@pytest.mark.parametrize("beta", [0.1, 0.7, 0.9, 0.99])
def test_what_leaves_the_window_leaves_no_trace(beta):
    strategy = frequency(beta=beta, window=5, weights={"D": {"D": 1}})
    assert replies(strategy, "DDD" + "C" * 8) == "C" + "D" * 7 + "CCC"


def test_chances_in_proportion():
    strategy = frequency(beta=1, weights=OWN_COUNT, choose="proportional")
    played = replies(strategy, "CCCD" * 5000)
    assert played.count("C") / len(played) == pytest.approx(0.75, abs=0.02)


def test_any_best_draws_among_the_ties_only():
    played = replies(frequency(weights={}, bias={"R": -1}, choose="any_best"), "R" * 4000, RPS)
    assert "R" not in played
    assert played.count("P") == pytest.approx(2000, abs=150)


def test_adapt():
    strategy = frequency(beta=0, weights=OWN_COUNT, adapt=True)
    assert replies(strategy, ["Hare", "Stag", "Stag"], "stag-hunt") == "StagHareStag"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"weights": {"C": {"X": 1}}}, "weights.C: the opponent has no action 'X'"),
        ({"bias": {"X": 1}}, "bias: there is no action 'X'"),
        ({"opening": ["X"]}, "opening: there is no action 'X'"),
    ],
)
def test_refusals(fields, cause):
    with pytest.raises(InvalidError, match=cause):
        build(frequency(**fields))
