"""Whatever is done to a file, a reader gives JSON or a refusal."""

import json
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.errors import InvalidError
from app.formats.axelrod import read_axelrod
from app.formats.cost_csv import read_cost_csv
from app.formats.nfg import read_nfg
from app.formats.tntp import read_tntp

SAMPLES = [
    (read_nfg, b'NFG 1 R "" {"a" "b"} {2 1} 1 2/3 -4 5.5'),
    (read_nfg, b'NFG 1 R "" {"a" "b"} {{"x" "y"} {"z"}} "" {{"" 1, 2}} 1 0'),
    (partial(read_tntp, source="1", target="2"), b"<FIRST THRU NODE> 2\n1 2 0 0 3 ;\n2 1 0 0 1 ;"),
    (read_cost_csv, b"Title\ndate;a;b\n2024-01-01;0,5;1\n2024-01-02;2;3\n"),
    (read_cost_csv, b"t,a\n1,2\n2,0.5"),
    (partial(read_cost_csv, header=False, labels=[1], decimal=","), b"1\t2\n3\t4"),
    (partial(read_cost_csv, header=True, encoding="utf-16"), "a\n1".encode("utf-16")),
    (read_axelrod, b'{"transitions": [[1, "C", 1, "C"], [1, "D", 1, "D"]], "initial_state": 1}'),
    (read_axelrod, b'{"four_vector": [1, 0.5, 0, 1]}'),
    (read_axelrod, b'{"pattern": "CDDC", "parameters": [1, 0, 1], "initial_actions": ["D"]}'),
]
PIECES = st.binary(max_size=3) | st.sampled_from(
    [
        *(character.encode() for character in '\n\r\t\0 ,;."\\{}[]<~-/%01²\u00a0'),
        *(
            b"",
            b"nan",
            b"1e999",
            b"9" * 5000,
            b"sep=\n",
            b"sep= \n",
            b"null",
            b"\\ud800",
            b"[" * 999,
        ),
    ]
)
EDITS = st.lists(st.tuples(st.integers(0, 99), st.integers(0, 6), PIECES), min_size=1, max_size=4)


@pytest.mark.parametrize("sample", range(len(SAMPLES)))
@settings(derandomize=True, deadline=None, max_examples=200)
@given(edits=EDITS)
def test_only_a_refusal_escapes(sample, edits):
    read, data = SAMPLES[sample]
    for position, removed, piece in edits:
        at = position % (len(data) + 1)
        data = data[:at] + piece + data[at + removed :]
    try:
        answer = read(data)
    except InvalidError as error:
        answer = {"notes": [str(error)]}
    assert json.dumps(answer, allow_nan=False, ensure_ascii=False).encode()
    assert all(len(note) < 500 for note in answer["notes"])
