import pytest

from tests.playing import Duel
from tests.replies import build, four_vector, game_of, replies


def memory_one(**fields):
    return {"kind": "memory_one", **fields}


def test_a_four_vector_lists_own_action_first():
    assert replies(memory_one(four_vector=[1, 0, 1, 0]), "CDDCC") == "CCDDC"
    assert replies(memory_one(four_vector=[1, 0, 0, 1], start="D"), "CDDCC") == "DDCDD"


def test_a_four_vector_counts_from_the_cooperative_action_wherever_it_is_listed():
    game = game_of([[1, 5], [0, 3]], [[1, 0], [5, 3]])
    game = game.model_copy(update={"actions": [["x", "y"], ["x", "y"]]})
    assert replies(memory_one(four_vector=[1, 0, 0, 0]), "yyxyy", game) == "yyyxx"


def test_the_extortioner_of_press_and_dyson_against_a_cooperator():
    extortioner = memory_one(four_vector=[11 / 13, 1 / 2, 7 / 26, 0])
    duel = Duel(extortioner, "always-cooperate", turns=2_000_000)
    assert duel.per_turn[0] == pytest.approx([41 / 11, 21 / 11], abs=0.01)


def test_the_most_specific_reply_wins_in_any_game():
    strategy = memory_one(start="b", replies={"b,C": "b", "C": "a", "A": "a", "*": "b"})
    assert replies(strategy, "CACBC", game_of([[0, 1, 2], [2, 1, 0]])) == "bbaab"


def test_replies_and_a_four_vector_make_the_same_machine():
    table = {"C,C": {"C": 0.9, "D": 0.1}, "D,C": "*", "D": "D"}
    assert four_vector(memory_one(replies=table)) == pytest.approx([0.9, 0, 0.5, 0])


def test_only_chance_makes_it_random():
    assert build(memory_one(four_vector=[1, 0, 0, 1])).deterministic
    assert not build(memory_one(four_vector=[1, 0, 0, 1], start="*")).deterministic


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "either `four_vector` or `replies`"),
        ({"four_vector": [1, 0, 1, 0]}, "four_vector: it needs two actions a side.*3×3"),
        ({"replies": {"R": "P"}}, "replies: there is no entry for 'R,P'"),
        ({"replies": {"X": "P"}}, "the opponent has no action 'X'"),
        ({"replies": {"R,P,S": "P"}}, "this one lists 3"),
        ({"replies": {"R": "P", "*,R": "S"}}, "mean the same"),
        ({"replies": {"*": "P"}, "start": "X"}, "start: there is no action 'X'"),
    ],
)
def test_refusals(fields, cause):
    with pytest.raises(ValueError, match=cause):
        build(memory_one(**fields), "rock-paper-scissors")
