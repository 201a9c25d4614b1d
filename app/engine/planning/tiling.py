"""Cuts a schedule into tiles of about equal work, each of which becomes one background job."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from app import limits
from app.engine import sandbox
from app.engine.games import COLUMN, ROW
from app.engine.kernels import Ints
from app.engine.planning.schedule import Schedule
from app.engine.results import CostAccount, LearnerAccount
from app.pacing import Holding, budget, pause

# A job costs about 10 ms on its own account. A long one delays whatever waits behind it.
LEAST_SECONDS, MOST_SECONDS = 0.02, 0.2
# Enough to spread a short tournament over the cores, and the same on every machine.
TILES_WANTED = 8
# A program costs a start in each tile and a call on each turn, so it wants fewer and larger tiles.
WITH_PROGRAMS = 2, 0.6
# Mostly the storing of a match, and of a number in the ledger. They also bound a tile's memory.
MATCH_NANOSECONDS, LEDGER_NANOSECONDS = 200, 30
TILING_BYTES_A_PAIRING = 16
# Of the process's memory, about what a wave gets when nobody else needs any.
WAVE_SHARE = 0.11


@dataclass(frozen=True)
class Tile:
    """The pairings in a rectangle of the schedule, for a run of repetitions."""

    rows: range
    columns: range
    repetitions: range
    seconds: float = 0.0
    turns: int = 0

    @property
    def bounds(self) -> tuple[int, int, int, int]:
        return self.rows.start, self.rows.stop, self.columns.start, self.columns.stop


def check_size(schedule: Schedule) -> None:
    meets, lengths = schedule.meets, schedule.lengths
    limits.MATCHES.check(int(np.count_nonzero(meets)) * len(lengths))
    if schedule.has_programs:
        limits.PROGRAM_TURNS.check(lengths.max(), "turns" if schedule.known_turns else "prob_end")


def tiles(schedule: Schedule) -> list[Tile]:
    check_size(schedule)
    with Holding(TILING_BYTES_A_PAIRING * schedule.meets.size):
        return _cut(schedule)


def _cut(schedule: Schedule) -> list[Tile]:
    meets, lengths, count = schedule.meets, schedule.lengths, len(schedule.entrants)
    tiler = _Tiler(schedule)
    limits.WORK_SECONDS.check(tiler.total)
    limits.HISTORY_BYTES.check(tiler.history_bytes())

    # Experts that play alone keep no history, so they get tiles of their own.
    entrants, every = range(count), range(len(lengths))
    rows, columns = (range(count, size) for size in meets.shape)
    regions = ((entrants, entrants), (rows, entrants), (entrants, columns))
    return [tile for region in regions for tile in tiler.cut(Tile(*region, every))]


def area(tile: Tile) -> tuple[slice, slice]:
    return slice(tile.rows.start, tile.rows.stop), slice(tile.columns.start, tile.columns.stop)


class _Tiler:
    def __init__(self, schedule: Schedule) -> None:
        self.schedule, lengths = schedule, schedule.lengths
        rows, columns = np.ogrid[: schedule.meets.shape[0], : schedule.meets.shape[1]]
        self.once = schedule.repeats_itself(rows, columns)
        self.played = np.where(self.once, np.float32(lengths[0]), np.float32(lengths.sum()))
        self.played *= schedule.meets
        # In place, since each of these tables has a cell for every pairing.
        self.seconds = schedule.turn_nanoseconds(rows, columns)
        self.seconds *= self.played
        for side, numbers in ((ROW, rows), (COLUMN, columns)):
            each_match = (
                schedule.sides[side].words + (len(schedule.match_state) + MATCH_NANOSECONDS) / 2
            )
            fixed = each_match * len(lengths) + LEDGER_NANOSECONDS * self._ledger_words(side)
            np.add(self.seconds, fixed[numbers], out=self.seconds, where=schedule.meets)
        self.seconds *= 1e-9
        self.total = float(self.seconds.sum())
        wanted, most = WITH_PROGRAMS if schedule.has_programs else (TILES_WANTED, MOST_SECONDS)
        self.target = min(max(self.total / wanted, LEAST_SECONDS), most)

    def _ledger_words(self, side: int) -> Ints:
        costs = CostAccount.size(self.schedule.setup.game.dimension()) * (side == ROW)
        return LearnerAccount.size(self.schedule.sides[side].expert_counts) + costs

    def history_bytes(self) -> float:
        schedule, count = self.schedule, len(self.schedule.entrants)
        game, played = schedule.setup.game, self.played[:count, :count]
        size = float(played.sum()) * game.bytes_per_turn()
        for seat, side in enumerate(schedule.sides):
            axis = 1 - seat
            size += 8.0 * (schedule.layout.meets.sum(axis) @ self._ledger_words(seat)[:count])
            choices = max(len(side.view.actions), 1) * np.maximum(side.expert_counts[:count], 1)
            size += float(played.sum(axis) @ np.ceil(np.log2(choices))) / 8
        return size

    def cut(self, tile: Tile) -> Iterator[Tile]:
        pause()
        seconds = self.seconds[area(tile)]
        by_row, by_column = seconds.sum(1), seconds.sum(0)
        rows, columns = np.flatnonzero(by_row), np.flatnonzero(by_column)
        if not len(rows):
            return
        row_span, column_span = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
        tile = replace(tile, rows=tile.rows[row_span], columns=tile.columns[column_span])
        total = float(by_row.sum())
        parts = max(1, round(total / self.target))
        if len(rows) == len(columns) == 1 or (parts == 1 and self._fits_a_wave(tile)):
            yield from self._by_repetitions(
                tile, total, 1 if self.once[area(tile)].all() else parts
            )
            return
        parts = max(parts, 2)
        # Tiles stay near square, so that each sandboxed program has many matches in its tile.
        across = len(rows) >= len(columns)
        reached = np.cumsum(by_row[row_span] if across else by_column[column_span])[:-1]
        middle = 1 + int(np.abs(reached - total * (parts // 2) / parts).argmin())
        for half in (slice(middle), slice(middle, None)):
            if across:
                yield from self.cut(replace(tile, rows=tile.rows[half]))
            else:
                yield from self.cut(replace(tile, columns=tile.columns[half]))

    def _fits_a_wave(self, tile: Tile) -> bool:
        """Otherwise each wave would start the same programs again, for a few matches each."""
        if not self.schedule.has_programs:
            return True
        (rows, columns), (row_side, column_side) = area(tile), self.schedule.sides
        programs = row_side.program_counts[rows].sum() + column_side.program_counts[columns].sum()
        if row_side is column_side:
            both = slice(max(rows.start, columns.start), min(rows.stop, columns.stop))
            programs -= row_side.program_counts[both].sum()
        return bool(programs * sandbox.USUAL_INTERPRETER_BYTES <= budget.size * WAVE_SHARE)

    def _by_repetitions(self, tile: Tile, seconds: float, parts: int) -> Iterator[Tile]:
        lengths = self.schedule.lengths
        pairings = np.count_nonzero(self.schedule.meets[area(tile)])
        parts = min(parts, len(lengths))
        for start, stop in pairwise(
            math.ceil(part * len(lengths) / parts) for part in range(parts + 1)
        ):
            turns = int(pairings * lengths[start:stop].sum())
            yield replace(
                tile, repetitions=range(start, stop), seconds=seconds / parts, turns=turns
            )
