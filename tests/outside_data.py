"""Data sets that are not ours to ship. Tests that read them are skipped where they are absent."""

import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("ARENA_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


def outside(name):
    if not FOLDER.is_dir():
        pytest.skip("the outside data is absent: set ARENA_TEST_DATA")
    return FOLDER / name
