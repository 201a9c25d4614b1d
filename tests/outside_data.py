"""Data sets that are not ours to ship. Tests that read them are skipped where they are absent."""

import pytest

from harness.servers import OUTSIDE_DATA


def outside(name):
    if not OUTSIDE_DATA.is_dir():
        pytest.skip("the outside data is absent: set ARENA_TEST_DATA")
    return OUTSIDE_DATA / name
