from itertools import product

import numpy as np
import pytest

from tests.playing import Duel
from tests.replies import build, game_of, replies


def lookup(**fields):
    return {"kind": "lookup", **fields}


def test_a_default_covers_the_rest_and_the_past_is_cooperative():
    strategy = lookup(their_depth=2, table={"D,D": "D"}, default="C")
    assert replies(strategy, "DCDDDCC") == "CCCCDDC"


def test_the_key_with_the_fewest_stars_wins():
    table = {"*,*": "C", "D,*": "D", "*,D": "D", "D,D": "C"}
    assert replies(lookup(their_depth=2, table=table), "DCCDDDC") == "CDDCDCC"


@pytest.mark.parametrize(("own", "their"), [(0, 1), (2, 0), (1, 3), (3, 2)])
@pytest.mark.parametrize("opens", [0, 1, 2, 5])
def test_any_table_plays_as_it_reads(own, their, opens):
    random = np.random.default_rng([own, their, opens])
    keys = product(*["ab"] * own, *["ABC"] * their)
    table = {",".join(key): str(random.choice(["a", "b"])) for key in keys}
    opening = random.choice(["a", "b"], opens).tolist()
    strategy = lookup(own_depth=own, their_depth=their, table=table, opening=opening)
    duel = Duel(strategy, "random", game_of(np.zeros((2, 3))), turns=40, repetitions=10)
    for repetition in range(10):
        mine, theirs = duel.moves(repetition)
        mine_padded, theirs_padded = "a" * own + mine, "A" * their + theirs
        recalled = [mine_padded[t : t + own] + theirs_padded[t : t + their] for t in range(40)]
        assert list(mine) == opening + [table[",".join(key)] for key in recalled[opens:]]


def test_random_entries():
    strategy = lookup(table={"C": {"C": 0.25, "D": 0.75}, "D": "D"})
    played = Duel(strategy, "always-cooperate", turns=20_000).moves()[0]
    assert played.count("C") / len(played) == pytest.approx(0.25, abs=0.02)


def test_the_deepest_recall():
    strategy = lookup(their_depth=16, table={"D" + ",*" * 15: "D"}, default="C")
    assert replies(strategy, "D" + "C" * 18) == "C" * 16 + "DCC"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"their_depth": 10**9}, "past the limit of 100,000 states"),
        ({"their_depth": 11}, "177,147 is past the limit of 100,000 states"),
        ({"their_depth": 10, "opening": ["R"] * 10_000}, "past the limit of 100,000 states"),
        ({"their_depth": 0}, "recalls nothing"),
        ({"table": {"R": "P"}}, "table: there is no entry for 'P'"),
        ({"table": {"R,R": "P"}}, "this one lists 2"),
        ({"table": {"*": "X"}}, r"table\.\*: there is no action 'X'"),
        ({"their_depth": 2, "table": {"R,*": "P", "*,R": "S"}}, "add a more specific key"),
        ({"opening": ["R", "X"]}, r"opening\[1\]: there is no action 'X'"),
    ],
)
def test_refusals(fields, cause):
    with pytest.raises(ValueError, match=cause):
        build(lookup(**{"table": {}} | fields), "rock-paper-scissors")
