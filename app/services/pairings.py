"""A pairing's stored results, gathered from the tiles that hold its repetitions."""

import numpy as np

from app.analysis.regret import Played
from app.engine.kernels.structs import Floats
from app.storage.results import Results


class Meeting:
    """One entrant against another, summed over the repetitions, from the first one's side."""

    def __init__(self, results: Results, entrant: int, rival: int, side: int) -> None:
        self.side = side
        self.seats = (rival, entrant) if side else (entrant, rival)
        self.parts = results.parts(*self.seats)
        self.turns = sum(int(part.scores.lengths.sum()) for part in self.parts)
        self.score = sum(float(part.totals[:, side].sum()) for part in self.parts) / self.turns
        faults = (fault for part in self.parts for fault in part.scores.faults)
        broke = any((fault.row, fault.column) == self.seats for fault in faults)
        self.counts = results.layout.forgiving or not broke

    def played(self) -> Played:
        totals = np.concatenate([part.totals[:, self.side] for part in self.parts])
        lengths = np.concatenate([part.scores.lengths for part in self.parts])
        return Played(self.score, totals, lengths)

    def accounts(self, which: int) -> Floats:
        """A row for each tile."""
        return np.array([part.scores.account(part.pairing, which) for part in self.parts])
