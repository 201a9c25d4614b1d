import numpy as np
import pytest

from app.engine.results.scores import MatchFault
from app.reports.failures import culprits


def fault(entrant, rival):
    blank = {"cause": "", "line": None, "turn": 0, "printed": "", "mine": [], "theirs": []}
    return MatchFault(row=entrant, column=rival, side=0, repetition=0, **blank)


@pytest.mark.parametrize(
    ("faults", "absent", "failed"),
    [
        ([(0, 1)], [], {0}),
        ([(0, 1)], [1], set()),
        ([(0, 0)], [], set()),
        ([(0, 1), (1, 2)], [], {1}),
        ([(0, 1), (1, 2), (2, 3)], [], {0, 2}),
        ([(0, 1), (1, 0)], [], {0, 1}),
        ([(0, 1), (1, 0), (1, 2)], [], {1}),
        ([(0, 1), (1, 0), (2, 0)], [], {0, 1}),
    ],
)
def test_a_fault_counts_only_against_an_entrant_that_stands(faults, absent, failed):
    present = ~np.isin(np.arange(4), absent)
    assert set(culprits([fault(*pair) for pair in faults], present)) == failed
