"""A pairing's results, gathered from the tiles that hold its repetitions."""

import numpy as np

from app.engine.kernels import Floats
from app.reports.results import Results


class PairingResult:
    """One entrant against another, from the first one's side. Its arrays are by repetition."""

    def __init__(self, results: Results, entrant: int, rival: int, side: int) -> None:
        self.side = side
        self.seats = (rival, entrant) if side else (entrant, rival)
        self.parts = results.parts(*self.seats)
        self.lengths = np.concatenate([part.scores.lengths for part in self.parts])
        self.totals = np.concatenate([part.totals[:, side] for part in self.parts])
        self.turns = int(self.lengths.sum())
        self.score = sum(float(part.totals[:, side].sum()) for part in self.parts) / self.turns
        faults = (fault for part in self.parts for fault in part.scores.faults)
        broke = any((fault.row, fault.column) == self.seats for fault in faults)
        self.counts = results.layout.forgiving or not broke

    def accounts(self, which: int) -> Floats:
        """A row for each tile."""
        return np.array([part.scores.account(part.pairing, which) for part in self.parts])
