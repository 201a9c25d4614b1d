import pytest

from app.errors import InvalidError
from tests.playing import Duel
from tests.replies import build, replies


def test_it_gives_up_for_good():
    assert replies({"kind": "patient", "patience": 3}, "DDCDDDCCC") == "CCCCCCDDD"


def test_amends_win_it_back():
    strategy = {"kind": "patient", "patience": 2, "amends": 2}
    assert replies(strategy, "DDCDCCDC") == "CCDDDDCC"


def test_a_regret_minimiser_exhausts_it():
    duel = Duel({"kind": "hedge"}, {"kind": "patient"}, turns=5000, repetitions=10)
    assert duel.per_turn[:, 0].max() < 1.1
    assert duel.external_regret / 5000 < 0.01


def test_it_needs_a_dilemma():
    with pytest.raises(InvalidError, match="needs actions C and D"):
        build({"kind": "patient"}, "matching-pennies")
