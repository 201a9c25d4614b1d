import json

import pytest

from app.errors import InvalidError
from app.formats.axelrod import read_axelrod

ROWS = [[1, "C", 1, "C"], [1, "D", 2, "C"], [2, "C", 1, "C"], [2, "D", 2, "D"]]


def read(**arguments):
    return read_axelrod(json.dumps(arguments).encode())


def replies(definition, theirs):
    state, mine = definition["states"][definition["start"]], ""
    for action in theirs:
        mine += state["play"]
        state = definition["states"][state["next"][f"{state['play']},{action}"]]
    return mine


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"transitions": ROWS}, "CCDCCCCD"),
        ({"transitions": ROWS, "initial_state": 2, "initial_action": "D"}, "DDDCCCCD"),
        ({"four_vector": [1, 0, 0, 1], "initial": "D"}, "DCDDCCDC"),
        ({"pattern": "CD", "parameters": [0, 1, 0]}, "CDDCDCDD"),
        ({"pattern": "DC", "parameters": [1, 0, 0], "initial_actions": "D"}, "DCDCDCDC"),
        ({"pattern": "CCDC", "parameters": [0, 0, 2]}, "CCCCCCCC"),
        ({"pattern": "CCCD", "parameters": [0, 0, 2]}, "CCDDDDDD"),
        ({"pattern": "CDCC", "parameters": [0, 2, 0], "initial_actions": ["D"]}, "DCCCDCDC"),
        (
            {"pattern": "D", "parameters": {"self_plays": 0, "op_plays": 0, "op_openings": 0}},
            "D" * 8,
        ),
    ],
)
def test_play(arguments, expected):
    assert replies(read(**arguments)["definition"], "DDCDCDDC") == expected


def test_a_gambler_is_a_four_vector_at_depth_one():
    chances = [0.75, 0.5, "C", 0]
    for arguments in ({"four_vector": chances}, {"pattern": chances, "parameters": [1, 1, 0]}):
        definition = read(**arguments)["definition"]
        after = definition["states"][definition["start"]]["next"]
        plays = [definition["states"][after[key]]["play"] for key in ("C,C", "C,D", "D,C", "D,D")]
        assert plays == [{"C": 0.75, "D": 0.25}, {"C": 0.5, "D": 0.5}, "C", "D"]


def test_unreachable_states_are_left_out():
    result = read(transitions=[*ROWS, [9, "C", 9, "D"]])
    assert set(result["definition"]["states"]) == {"1C", "2C", "2D"}
    assert result["notes"] == ["Left out states that are never reached: 1."]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"transitions": ROWS[:3]}, "state 2 has no row for D"),
        ({"transitions": [*ROWS, [1, "C", 2, "C"]]}, r"transitions\[4\]: .* already has"),
        ({"transitions": [[1, "X", 1, "C"]]}, r"transitions\[0\]\[1\]"),
        ({"transitions": ROWS, "initial_state": 0}, "initial_state"),
        ({"four_vector": [1, 0, 1.5, 0]}, r"four_vector\[2\]"),
        ({"four_vector": [1, 0, 1, 0], "first": "C"}, "first: unknown field"),
        ({"pattern": "CDC", "parameters": [1, 1, 0]}, "need 4 entries"),
        ({"pattern": "CD", "parameters": [10**9, 0, 0]}, "parameters"),
        ({}, "exactly one of"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InvalidError, match=message):
        read(**arguments)
