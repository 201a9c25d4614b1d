"""Which entrants have failed, given the faults in their pairings and who is present."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from app.engine.results import MatchFault

Suspects = dict[int, dict[int, MatchFault]]


def culprits(faults: Iterable[MatchFault], present: NDArray[np.bool_]) -> dict[int, MatchFault]:
    """Each entrant that failed, with a fault that shows why.

    One that failed is treated as if it had not entered, so a fault against it does not count.
    Entrants that fail against each other in a circle all fail.
    """
    suspects: Suspects = defaultdict(dict)
    for fault in sorted(
        faults, key=lambda each: (each.repetition, each.turn, each.row, each.column)
    ):
        entrant, rival = (fault.column, fault.row) if fault.side else (fault.row, fault.column)
        if entrant != rival and present[entrant] and present[rival]:
            suspects[entrant].setdefault(rival, fault)

    failed: dict[int, MatchFault] = {}
    while suspects:
        guilty = {
            entrant: fault
            for entrant, by_rival in suspects.items()
            for rival, fault in reversed(by_rival.items())
            if rival not in suspects
        } or _circle(suspects)
        failed |= guilty
        suspects = {
            entrant: standing
            for entrant, by_rival in suspects.items()
            if entrant not in guilty
            and (standing := {r: fault for r, fault in by_rival.items() if r not in guilty})
        }
    return failed


def _circle(suspects: Suspects) -> dict[int, MatchFault]:
    """Where all fail only against other suspects: those whose faults lead only back to them."""
    rows, columns = np.array([(one, other) for one in suspects for other in suspects[one]]).T
    size = max(suspects) + 1
    graph: Any = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(size, size))
    groups = csgraph.connected_components(graph, connection="strong")[1]
    leading_out = set(groups[rows[groups[rows] != groups[columns]]])
    return {
        entrant: next(iter(by_rival.values()))
        for entrant, by_rival in suspects.items()
        if groups[entrant] not in leading_out
    }
