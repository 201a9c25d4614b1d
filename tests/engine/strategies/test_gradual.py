import pytest

from tests.replies import replies

SHUBIK = {"length": "punishments", "calm": 0, "only_if_exploited": True}


@pytest.mark.parametrize(
    ("fields", "script", "expected"),
    [
        ({}, "DCCCDCCCCC", "CDCCCDDCCC"),
        ({}, "DDDDDDDDDDD", "CDCCDDDDCCD"),
        ({"length": "punishments"}, "DDDDDDDDDDD", "CDCCDDCCDDD"),
        (SHUBIK, "DDDDDDDDDD", "CDCDDCDDDC"),
    ],
)
def test_punishments_grow(fields, script, expected):
    assert replies({"kind": "gradual", **fields}, script) == expected


def test_it_plays_any_dilemma():
    assert replies({"kind": "gradual"}, ["Hare"] * 3, "stag-hunt") == "StagHareStag"
