"""Ranks a tournament's players from the totals of its matches."""

from collections.abc import Callable, Collection, Iterable
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from app.analysis import intervals
from app.engine.kernels import Floats, Ints
from app.engine.results import Fault, Layout, MatchFault, Scores
from app.reports.failures import culprits
from app.reports.results import Results

QUANTILES = (0, 0.25, 0.5, 0.75, 1)
# Far above the rounding in a score, and far below what one turn in a tournament can add.
TIE = 1e-12
_EPSILON = np.finfo(float).eps


class Standing(BaseModel):
    rank: int
    name: str
    status: Literal["ok", "failed"] = "ok"
    error: str | None = None
    fault: Fault | None = None
    """For a program that failed: the line, what it printed and the turns that led there."""
    score: float | None = None
    """Payoff per turn, as a mean over its opponents. In a cost game, cost per turn."""
    score_interval: tuple[float, float] | None = None
    """95%, over the repetitions."""
    median_score: float | None = None
    score_quantiles: list[float] | None = None
    """The least, the quartiles and the greatest of the repetitions' scores."""
    score_difference: float | None = None
    """Its score minus what its opponents earned against it."""
    wins: int | None = None
    draws: int | None = None
    losses: int | None = None


def standings(results: Results, start: int = 0, limit: int | None = None) -> list[Standing]:
    return [Standing(**row) for row in results.ranking()[start:][:limit]]


class Tally:
    """Sums over the matches that count: those between two different entrants who are present."""

    def __init__(self, layout: Layout, present: NDArray[np.bool_]) -> None:
        self.layout, self.present, count = layout, present, len(layout.names)
        self.lengths = np.zeros(layout.repetitions)
        self.earned = np.zeros((count, layout.repetitions))
        self.conceded, self.matches = np.zeros(count), np.zeros(count)
        self.wins, self.losses = np.zeros(count), np.zeros(count)
        self.faults: list[MatchFault] = []
        payoffs = np.abs(layout.payoff_table) if layout.payoffs else np.zeros(1)
        self._grain = payoffs[payoffs > 0].min() if payoffs.any() else 0.0
        self._range = np.ptp(layout.payoff_table) if layout.payoffs else np.inf
        # A score is a sum over the outcomes, then over the opponents, then over the repetitions.
        self._rounding = min(TIE, (payoffs.size / 2 + count + 16) * _EPSILON)

    def slack(self, total: Floats | float, turns: Ints | int = 1) -> Floats:
        """How far another total may be from this one, and still tie with it."""
        size = np.maximum(np.abs(total), self._grain * turns)
        # Payoffs that differ little around a large value leave room for their rounding alone.
        return np.asarray(np.clip(TIE * self._range * turns, self._rounding * size, TIE * size))

    def add(self, scores: Scores) -> None:
        count, repetitions = len(self.present), len(scores.lengths)
        during = slice(scores.first_repetition, scores.first_repetition + repetitions)
        self.lengths[during] = scores.lengths
        self.faults += scores.faults
        rows, columns = scores.rows, scores.columns
        counted = self.present[rows] & self.present[columns] & (rows != columns)
        totals = [scores.totals[counted, :, side] for side in (0, 1)]
        lead, slack = totals[0] - totals[1], self.slack(totals[0], scores.lengths)
        ahead = (lead > slack).sum(axis=1), (lead < -slack).sum(axis=1)
        for side, who in enumerate((rows[counted], columns[counted])):
            cells = (who[:, None] * repetitions + np.arange(repetitions)).ravel()
            earned = np.bincount(cells, totals[side].ravel(), count * repetitions)
            self.earned[:, during] += earned.reshape(count, repetitions)
            self.conceded += np.bincount(who, totals[1 - side].sum(axis=1), count)
            self.matches += np.bincount(who, minlength=count) * repetitions
            self.wins += np.bincount(who, ahead[side], count)
            self.losses += np.bincount(who, ahead[1 - side], count)

    def standings(self, entrants: list[int]) -> list[Standing]:
        """Unranked, for entrants who have played."""
        repetitions, turns = len(self.lengths), self.lengths.sum()
        pairings = self.matches[entrants] / repetitions
        earned = self.earned[entrants] / pairings[:, None]
        scores = self.earned[entrants].sum(axis=1) / (pairings * turns)
        quantiles = np.quantile(earned / self.lengths, QUANTILES, axis=1).T
        margins = intervals.margins(scores, earned, self.lengths) if repetitions > 1 else None
        table = []
        for index, (entrant, score) in enumerate(zip(entrants, scores.tolist(), strict=True)):
            row = Standing(rank=0, name=self.layout.names[entrant], score=score)
            row.score_quantiles = quantiles[index].tolist()
            row.median_score = float(quantiles[index, 2])
            if margins is not None:
                row.score_interval = (score - float(margins[index]), score + float(margins[index]))
            if not self.layout.is_cost_game:
                row.score_difference = score - float(
                    self.conceded[entrant] / (pairings[index] * turns)
                )
                row.wins, row.losses = int(self.wins[entrant]), int(self.losses[entrant])
                row.draws = int(self.matches[entrant]) - row.wins - row.losses
            table.append(row)
        return table


def rank(
    layout: Layout, read_scores: Callable[[], Iterable[Scores]], absent: Collection[int] = ()
) -> list[Standing]:
    """Best first. Entrants who are absent, or who failed, count toward nobody's score."""

    def tally_without(excluded: Collection[int]) -> Tally:
        tally = Tally(layout, ~np.isin(np.arange(len(layout.names)), list(excluded)))
        for scores in read_scores():
            tally.add(scores)
        return tally

    tally = tally_without(absent)
    failed = {} if layout.forgiving else culprits(tally.faults, tally.present)
    if failed:
        tally = tally_without({*absent, *failed})

    players = sorted(layout.players, key=layout.names.__getitem__)
    present = [player for player in players if tally.present[player]]
    table = _ranked(tally.standings([player for player in present if tally.matches[player]]), tally)
    place = len(table) + 1
    table += [Standing(rank=place, name=layout.names[p]) for p in present if not tally.matches[p]]
    place = len(table) + 1
    return table + [_failure(place, layout, p, failed[p]) for p in players if p in failed]


def _ranked(table: list[Standing], tally: Tally) -> list[Standing]:
    sign, place, leading = tally.layout.sign, 0, np.inf
    for position, row in enumerate(sorted(table, key=lambda row: sign * (row.score or 0)), start=1):
        score = row.score or 0.0
        if abs(score - leading) > tally.slack(score):
            place, leading = position, score
        row.rank = place
    return sorted(table, key=lambda row: row.rank)


def failure_text(fault: Fault, rival: str) -> str:
    line = f", line {fault.line}" if fault.line else ""
    return f"{fault.cause} (turn {fault.turn} against {rival}{line})"


def _failure(place: int, layout: Layout, entrant: int, fault: MatchFault) -> Standing:
    rival = layout.names[fault.row if fault.side else fault.column]
    return Standing(
        rank=place,
        name=layout.names[entrant],
        status="failed",
        error=failure_text(fault, rival),
        fault=Fault(**fault.model_dump()),
    )
