import pytest

from app.errors import InvalidError
from tests.playing import Duel
from tests.replies import build, replies

PENNIES = "matching-pennies"


def expert(opening):
    return {"kind": "opening", "play": list(opening)}


def test_an_opening_is_played_once():
    assert replies(expert("TTHT"), "H" * 7, PENNIES) == "TTHTHHH"
    assert replies(expert("CC") | {"then": "D"}, "C" * 4) == "CCDD"


@pytest.mark.parametrize(("fields", "secret"), [({}, "HTT"), ({"secret": list("TTHT")}, "TTHT")])
def test_the_expert_that_knows_wins_ever_after(fields, secret):
    duel = Duel(expert(secret), {"kind": "secret_opening", **fields}, PENNIES, turns=50)
    assert duel.moves()[1][len(secret) :] == "T" * (50 - len(secret))


@pytest.mark.parametrize("guess", ["TTT", "HHT", "HTH", "THTT"])
def test_a_wrong_guess_earns_nothing(guess):
    duel = Duel(expert(guess), {"kind": "secret_opening"}, PENNIES, turns=20_000)
    assert duel.per_turn[0, 0] == pytest.approx(0, abs=0.03)


def test_the_secret_is_made_of_the_opponents_actions():
    with pytest.raises(InvalidError, match=r"secret\[1\]: the opponent has no action 'X'"):
        build({"kind": "secret_opening", "secret": ["H", "X"]}, PENNIES, 1)
