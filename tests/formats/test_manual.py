"""The files shown in docs/files.md read as that page says."""

import re
from pathlib import Path

from app.formats.axelrod import read_axelrod
from app.formats.cost_csv import read_cost_csv
from app.formats.nfg import read_nfg
from app.formats.tntp import read_tntp


def examples(language):
    page = (Path(__file__).parents[2] / "docs" / "files.md").read_bytes()
    return re.findall(rb"```%b\n(.*?)```" % language, page, re.DOTALL)


def test_games_and_tables():
    clean, saved = map(read_cost_csv, examples(b"csv"))
    assert (clean["game"], clean["opponent"]) == (saved["game"], saved["opponent"])
    assert read_nfg(*examples(b"nfg"))["game"]["payoffs"] == [[[3, 3], [0, 5]], [[5, 0], [1, 1]]]
    assert read_tntp(*examples(b"tntp"), "1", "2")["costs"] == [1.5, 2.5, 6]


def test_three_ways_to_write_tit_for_tat():
    for line in examples(b"json")[0].splitlines():
        states = read_axelrod(line)["definition"]["states"]
        for state in states.values():
            assert [states[target]["play"] for target in state["next"].values()] == list("CDCD")
