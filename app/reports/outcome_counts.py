"""Counts outcomes, and the actions that followed each, from a tournament's tapes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.engine.games import SEATS
from app.engine.kernels import Ints
from app.engine.results import Chunk, Layout, ReadChunks, Recordings, Scores, chunks_holding

MOST_CELLS = 64**3


@dataclass(frozen=True)
class Shape:
    """The size of one subject's counts."""

    actions: tuple[int, int]

    @classmethod
    def of(cls, layout: Layout) -> "Shape":
        return cls((len(layout.actions[0]), len(layout.actions[1]) or 1))

    @property
    def outcomes(self) -> int:
        return self.actions[0] * self.actions[1]

    @property
    def has_replies(self) -> bool:
        return self.outcomes * max(self.actions) <= MOST_CELLS

    @property
    def replies(self) -> int:
        return max(self.actions) if self.has_replies else 1

    @property
    def cells(self) -> int:
        return (self.outcomes + 1) * self.replies


class OutcomeTally:
    """For several subjects at once. An outcome is `own * their actions + theirs`.

    `subjects[side, entrant]` is the subject that an entrant's turns in that seat go to, or −1.
    """

    def __init__(self, shape: Shape, subjects: Ints, rivals: NDArray[np.bool_]) -> None:
        self.shape, self.subjects, self.rivals = shape, subjects, rivals
        count = int(subjects.max()) + 1
        self._replies = np.zeros((count, shape.outcomes + 1, shape.replies), np.int64)
        self._endings = np.zeros((count, shape.outcomes), np.int64)
        self._last_outcome = [0, 0]

    def outcomes(self, subject: int) -> Ints:
        counts: Ints = self.replies(subject).sum(axis=1) + self._endings[subject]
        return counts

    def replies(self, subject: int) -> Ints:
        """By outcome and the next action."""
        return self._replies[subject, :-1]

    def openings(self, subject: int) -> Ints:
        counts: Ints = self._replies[subject, -1]
        return counts

    def add(self, scores: Scores, read: ReadChunks) -> None:
        matches = scores.recordings()
        seated = np.array([scores.rows, scores.columns])
        counted = self.rivals[seated[::-1]] & (scores.rows != scores.columns)
        whose = np.where(counted, np.take_along_axis(self.subjects, seated, axis=1), -1)
        whose = whose[:, matches.pairings]
        wanted = (whose >= 0).any(axis=0)
        for chunk in chunks_holding(read, matches.starts[wanted], matches.stops[wanted]):
            for side in (0, 1):
                self._count(chunk, matches, side, whose[side])

    def _count(self, chunk: Chunk, matches: Recordings, side: int, whose: Ints) -> None:
        here, shape = matches.within(chunk.start, chunk.stop), self.shape
        wanted = whose[here] >= 0
        if not wanted.any():
            return
        starts, stops = matches.starts[here], matches.stops[here]
        turns = np.minimum(stops, chunk.stop) - np.maximum(starts, chunk.start)
        kept = slice(None) if wanted.all() else np.repeat(wanted, turns)
        own = chunk.tracks[f"{SEATS[side]}_actions"][kept]
        outcomes = own * np.uint16(shape.actions[1 - side])
        if (theirs := chunk.tracks.get(f"{SEATS[1 - side]}_actions")) is not None:
            outcomes += theirs[kept]

        subjects, copies, turns = whose[here][wanted], matches.copies[here][wanted], turns[wanted]
        ends = np.cumsum(turns)
        is_over = stops[wanted] <= chunk.stop
        np.add.at(self._endings, (subjects[is_over], outcomes[ends - 1][is_over]), copies[is_over])

        cells = np.empty(len(own), np.int32)
        cells[0], cells[1:] = self._last_outcome[side], outcomes[:-1]
        cells[(ends - turns)[starts[wanted] >= chunk.start]] = shape.outcomes
        self._last_outcome[side] = int(outcomes[-1])
        if shape.has_replies:
            cells *= shape.replies
            cells += own
        # Matches that stand for several get bins of their own: weights would be far slower.
        groups = (subjects + len(self._replies) * (copies > 1)).astype(np.int32)
        cells += np.repeat(groups * shape.cells, turns)
        counts = np.bincount(cells, minlength=2 * self._replies.size)
        single, repeated = counts.reshape(2, *self._replies.shape)
        self._replies += single + repeated * copies.max()
