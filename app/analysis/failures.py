"""Which entrants have failed, given the faults in their pairings and who is present."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from app.engine.results import MatchFault


def culprits(faults: Iterable[MatchFault], present: NDArray[np.bool_]) -> dict[int, MatchFault]:
    """Each entrant that failed, with a fault that shows why.

    One that failed is treated as if it had not entered, so a fault against it does not count.
    Entrants that fail only against each other all fail.
    """
    suspects: dict[int, dict[int, MatchFault]] = defaultdict(dict)
    for fault in sorted(
        faults, key=lambda fault: (fault.repetition, fault.turn, fault.row, fault.column)
    ):
        entrant, rival = (fault.column, fault.row) if fault.side else (fault.row, fault.column)
        if entrant != rival and present[entrant] and present[rival]:
            suspects[entrant].setdefault(rival, fault)

    failed: dict[int, MatchFault] = {}
    settled_any = True
    while settled_any:
        settled_any = False
        for entrant, by_rival in list(suspects.items()):
            standing = [rival for rival in by_rival if rival not in failed]
            sound = [rival for rival in standing if rival not in suspects]
            if sound:
                failed[entrant] = by_rival[sound[0]]
            if sound or not standing:
                del suspects[entrant]
                settled_any = True
    for entrant, by_rival in suspects.items():
        failed[entrant] = next(fault for rival, fault in by_rival.items() if rival in suspects)
    return failed
