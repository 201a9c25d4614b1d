import pytest

from app.errors import InvalidError
from app.formats.cost_csv import read_cost_csv
from tests.outside_data import outside

COSTS = [[0.2, 1234.5], [-0.7, 3]]


def read(text, **options):
    result = read_cost_csv(text.encode(), **options)
    return result["game"]["actions"], result["opponent"]["costs"]


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n0.2,1234.5\n-0.7,3\n",
        "\ufeffa;b\r\n0,2;1234,5\r\n-0,7;3",
        "a;b\r0.2;1234.5\r-0.7;3",
        "a\tb\n0,2\t1.234,5\n−0,7\t3\n",
        "a b\n2e-1   1234.5\n-.7 3\n",
        'a,b\n"0,2","1\u00a0234,5"\n"-0,7",3\n',
        'a, b\n20%, "1,234.5"\n-70%, 3\n',
        "sep=;\na;b\n0,2;1234,5\n-0,7;3\n",
        "Costs, by day;;\n;;\nDatum;a;b\n01.02.2024;0,2;1234,5\n;;\n02.02.2024;-0,7;3\n",
        "Costs\nYear,2024\n\nwhen,a,b,,\n2024-01-01,0.2,1234.5,,\n2024-01-02,-0.7,3,,\n\n",
        ",a,b\n0,0.2,1234.5\n1,-0.7,3\n",
        ",,\n,a,b\n,0.2,1234.5\n,-0.7,3\n",
        "Turn,city,a,b,Notes\n10,Oslo,0.2,1234.5,wet\n20,Bern,-0.7,3\n",
        "a,b,when\n0.2,1234.5,1/2/2024\n-0.7,3,1/3/2024\n",
    ],
)
def test_as_spreadsheets_save_it(text):
    assert read(text) == (["a", "b"], COSTS)


@pytest.mark.parametrize(
    "text",
    [
        "0.2,1234.5\n-0.7,3",
        "Costs\n0,2;1234,5\n-0,7;3",
        "2024-01-01,0.2,1234.5\n2024-01-02,-0.7,3",
        "Monday,0.2,1234.5\nTuesday,-0.7,3",
    ],
)
def test_without_a_header_no_row_is_lost(text):
    assert read(text) == (["e1", "e2"], COSTS)


def test_whatever_is_left_out_or_renamed_is_noted():
    result = read_cost_csv(b'Title\ndate,"a,b",*\n2024-01-01,1,2\n')
    assert result["game"] == {"kind": "expert_costs", "actions": ["a;b", "star"]}
    assert result["opponent"] == {"kind": "cost_table", "costs": [[1, 2]]}
    assert [note.split()[0] for note in result["notes"]] == ["Skipped", "Left", *["Renamed"] * 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n3,\n", "line 3, column 2: the cost is missing under 'b'"),
        ("a,b\n1,2\n\n3\n4,5", "line 4, column 2: the cost is missing"),
        ("a,b\nx,2\n3,4\n5,6", "line 2, column 1: 'x' is not a number"),
        ("a,b\nn/a,2\nn/a,4", "line 2, column 1"),
        ("a,b\n$1,2\n$3,4", "line 2, column 1"),
        ("a,b\n1,x\n3,y", "line 2, column 2"),
        ("a,b\n,1\n,2", "line 2, column 1"),
        ("a,b\nx,y\n3,4", "line 2, column 1"),
        ("NaN,NaN\n3,4", "line 1, column 1"),
        ("0.5\n1,2\n3,4", "line 1, column 2"),
        ("2024-01-01,,\n2024-01-02,1,2\n2024-01-03,1,2", "line 1, column 2"),
        ("a,b\n1,inf\n3,4", "line 2, column 2"),
        ("a,b\n5,1_0\n3,4", "line 2, column 2"),
        ("a,b\n5,1e30\n3,4", "line 2, column 2: .* past the limit"),
        ("a,b\n1,2\n3,4,5\n6,7", "line 3, column 3: this row has 3 cells"),
        ("a;b\n0,5;1\n0.5;2", "line 3, column 1: .* decimal mark"),
        ("day,a\nMon,1\nTue,2\nTotal,3", "line 4, column 1: .* summary"),
        ("a,b\n", "no rows of costs"),
        ("", "no rows of costs"),
        pytest.param("1.5," * 10_001, "limit of 10,000", id="too wide"),
    ],
)
def test_a_bad_cell_is_reported_and_never_dropped(text, message):
    with pytest.raises(InvalidError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a;b\n1.234;2", {"decimal": "."}, (["a", "b"], [[1.234, 2]])),
        ("a;b\n1.234;2", {"decimal": ","}, (["a", "b"], [[1234, 2]])),
        ("a,7\n5,6", {"header": True}, (["a", "7"], [[5, 6]])),
        ("0,1\n0.5,0.6", {"header": False}, (["e1", "e2"], [[0, 1], [0.5, 0.6]])),
        ("k,a\n1,5\n2,5\n3,5\n4,5", {"labels": [1]}, (["a"], [[5]] * 4)),
        ("time,a\n7,5\n2,5", {"labels": [0]}, (["time", "a"], [[7, 5], [2, 5]])),
        ("a\n0,5\n0,25", {"delimiter": ";"}, (["a"], [[0.5], [0.25]])),
        ("My,costs\na,b\n5,6", {"skip_lines": 1}, (["a", "b"], [[5, 6]])),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(text, options, expected):
    with pytest.raises(InvalidError, match=f"set {next(iter(options))}"):
        read(text)
    assert read(text, **options) == expected


def test_real_forecasts():
    names, costs = read(outside("forecasts/opera_load_experts.csv").read_text())
    assert (len(costs), len(names), names[0], costs[0][0]) == (398, 66, "Load", 75413)
