import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.errors import InvalidError
from app.formats.nfg import read_nfg, write_nfg
from tests.outside_data import outside

HEAD = 'NFG 1 R "A game" { "A" "B" }\n'


def read(body):
    return read_nfg((HEAD + body).encode())


def test_the_row_players_action_varies_fastest():
    game = read("{ 2 3 }\n1 7 4 10 2 8 5 11 3 9 6 12")["game"]
    assert game["actions"] == [["1", "2"], ["1", "2", "3"]]
    assert game["payoffs"] == [[[1, 7], [2, 8], [3, 9]], [[4, 10], [5, 11], [6, 12]]]


def test_outcomes_rationals_and_escapes():
    game = read(r'{{"a \"b\"" "c\\"} {"{x}"}} "note" { {"win" -1/3, 2.5e1} } 0 1')["game"]
    assert game["actions"] == [['a "b"', "c\\"], ["{x}"]]
    assert game["payoffs"] == [[[0, 0]], [[-1 / 3, 25]]]


def test_unusable_names_are_changed_and_usable_ones_never():
    labels = ["a,b", "a;b", "*", "", "x", "x", "tab\there", "n" * 201, "n" * 200]
    names = " ".join(f'"{label}"' for label in labels)
    result = read(f'{{ {{ {names} }} {{ "y" }} }} ' + "0 " * 18)
    assert result["game"]["actions"][0] == [
        *("a;b (2)", "a;b", "star", "4", "x", "x (3)", "tab here"),
        *("n" * 196 + " (4)", "n" * 200),
    ]
    assert len(result["notes"]) == 6
    assert "'a,b' has a comma" in result["notes"][0]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("{ 2 2 } 1 2 3 4 5 6 7", "needs 8 payoffs, and the file ends after 7"),
        ("{ 2 2 } 1 2 3 4 5 6 7 8 9", "line 2, column 25: a 2×2 game needs 8 payoffs"),
        ("{ 1 1 }\n1 nan", "line 3, column 3: expected a payoff"),
        ("{ 1 1 } 1/0 2", "divides by zero"),
        ("{ 1 1 } 1e999 2", "past the limit"),
        ("{ 0 1 }", "from 1 to 256"),
        ("{ 99999999 99999999 }", "from 1 to 256"),
        ("{ {" + '"a"' * 257, "limit of 256"),
        ('{ { } { "a" } }', "at least one action"),
        ('{ { "a } }', "never closed"),
        ('{ 1 1 } { { "" 1 2 } } 2', "outcome's number from 0 to 1"),
        ('{ 1 1 } { { "" 1 } } 1', "expected a payoff"),
    ],
)
def test_refusals(body, message):
    with pytest.raises(InvalidError, match=message):
        read(body)


@pytest.mark.parametrize(
    ("name", "row", "column", "payoffs"),
    [
        ("e04", 2, 1, [3, -1]),
        ("openspiel_sample", 1, 1, [0, 3]),
        ("pd", 1, 0, [10, 0]),
        ("perfect1", 1, 0, [1.5, 1]),
        ("winkels", 4, 1, [2.5, 6]),
    ],
)
def test_real_files(name, row, column, payoffs):
    game = read_nfg(outside(f"nfg/{name}.nfg").read_bytes())["game"]
    assert game["payoffs"][row][column] == payoffs


def test_three_players_are_refused():
    with pytest.raises(InvalidError, match="this file has 3"):
        read_nfg(outside("nfg/2x2x2.nfg").read_bytes())


NAMES = st.lists(
    st.text('aé"\\{} ', min_size=1, max_size=5).filter(str.strip),
    min_size=1,
    max_size=3,
    unique=True,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(NAMES, NAMES, st.text(max_size=8), st.data())
def test_a_written_game_reads_back_exactly(rows, columns, title, data):
    payoff = st.floats(-1e18, 1e18)
    payoffs = [[[data.draw(payoff), data.draw(payoff)] for _ in columns] for _ in rows]
    game = {"kind": "matrix", "actions": [rows, columns], "payoffs": payoffs}
    assert read_nfg(write_nfg(game, title).encode()) == {"game": game, "notes": []}


def test_a_cost_game_cannot_be_written():
    with pytest.raises(InvalidError, match="only a matrix game"):
        write_nfg({"kind": "expert_costs", "actions": ["a"]}, "")
