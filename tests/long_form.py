"""`ARENA_TEST_LONG=1` runs the long form of the slow tests."""

import os

LONG = bool(os.environ.get("ARENA_TEST_LONG"))
