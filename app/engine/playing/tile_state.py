"""The pairings and matches of one tile, as the arrays that the match loop works on."""

import numpy as np

from app.engine.games import COLUMN, ROW
from app.engine.kernels import Floats, Ints, fields_of
from app.engine.kernels.structs import pack_many
from app.engine.planning import Schedule, Tile, area, seat_keys
from app.engine.playing.loop import Match, Pairing
from app.engine.results import COSTS, CostAccount, LearnerAccount, MatchFault, Recordings, Scores

BYTES_A_PAIRING, BYTES_A_MATCH = 300, 160


def _starts(sizes: Ints) -> Ints:
    return np.cumsum(sizes) - sizes


def bytes_to_play(schedule: Schedule, tile: Tile) -> int:
    """Roughly what a `TileState` will hold, with the scores that it yields."""
    meets, accounts = schedule.meets[area(tile)], 0
    words = len(schedule.match_state)
    for side, numbers, games in zip(
        schedule.sides, area(tile), (meets.sum(1), meets.sum(0)), strict=True
    ):
        words += side.words[numbers].max()
        accounts += LearnerAccount.size(side.expert_counts[numbers]) @ games
    each = BYTES_A_PAIRING + BYTES_A_MATCH * len(tile.repetitions)
    each += 3 * 8 * CostAccount.size(schedule.setup.game.dimension())
    return int(8 * words + 3 * 8 * accounts + each * np.count_nonzero(meets))


class Pairings:
    def __init__(self, schedule: Schedule, tile: Tile) -> None:
        (row_side, column_side), game = schedule.sides, schedule.setup.game
        rows, columns = np.nonzero(schedule.meets[area(tile)])
        rows, columns = rows + tile.rows.start, columns + tile.columns.start
        self.rows, self.columns = rows, columns
        self.once = schedule.repeats_itself(rows, columns)
        self.words = len(schedule.match_state) + row_side.words[rows] + column_side.words[columns]
        self.sandboxed = row_side.has_programs[rows] | column_side.has_programs[columns]
        self.of_entrants = max(tile.rows.stop, tile.columns.stop) <= len(schedule.entrants)
        """False for experts that play alone, of which only the totals are kept."""

        sizes = np.zeros((len(rows), 3), np.int64)
        if self.of_entrants:
            sizes[:, ROW] = LearnerAccount.size(row_side.expert_counts[rows])
            sizes[:, COLUMN] = LearnerAccount.size(column_side.expert_counts[columns])
            sizes[:, COSTS] = CostAccount.size(game.dimension())
        self.account_starts = _starts(np.append(sizes, 0))
        self.ledger = np.zeros(self.account_starts[-1])
        self.has_learners = bool(sizes[:, :COSTS].any())

        row_keys, column_keys = schedule.keys
        twin = (rows == columns).astype(np.int64)
        row_draws, row_noise = seat_keys(row_keys, rows, column_keys, columns)
        column_draws, column_noise = seat_keys(column_keys, columns, row_keys, rows, twin)
        self.draws = row_draws, column_draws
        """The key of each seat's own randomness."""

        # Matches in play have addresses from this very pool, whatever the schedule holds later.
        self.pool, row_starts, column_starts = schedule.pool
        account = np.where(sizes > 0, self.account_starts[:-1].reshape(-1, 3), -1)
        self.blocks = pack_many(
            Pairing,
            len(rows),
            row_start=row_starts[rows],
            row_stop=(row_starts + row_side.words)[rows],
            row_account=account[:, ROW],
            row_draws=row_draws,
            row_noise=row_noise,
            column_start=column_starts[columns],
            column_stop=(column_starts + column_side.words)[columns],
            column_account=account[:, COLUMN],
            column_draws=column_draws,
            column_noise=column_noise,
            cost_account=account[:, COSTS],
            watched=row_side.watches[rows] | column_side.watches[columns],
            copies=np.where(self.once, len(tile.repetitions), 1),
        )


class TileState:
    """Its arrays are by match, in the order of `matches`."""

    def __init__(self, schedule: Schedule, tile: Tile) -> None:
        self.schedule, self.tile = schedule, tile
        self.pairings = pairings = Pairings(schedule, tile)
        self.lengths = schedule.lengths[tile.repetitions.start : tile.repetitions.stop]

        self.matches = matches = Recordings.of(pairings.once, self.lengths, tile.repetitions.start)
        turns = matches.stops - matches.starts

        self.sandboxed = pairings.sandboxed[matches.pairings]
        self.totals = np.zeros(2 * len(turns))
        self.blocks = pack_many(
            Match,
            len(turns),
            pairing=matches.pairings,
            repetition=matches.repetitions,
            turns=turns,
            tape_start=matches.starts,
        )
        self.memory_starts = self._of_matches("memory_start")
        self.memory = np.empty(pairings.words.max(), np.int64)

    def _of_matches(self, field: str) -> Ints:
        return self.blocks.reshape(len(self.sandboxed), -1)[:, fields_of(Match)[field].word]

    def open_at_once(self, matches: Ints) -> None:
        """Matches take turns in one piece of memory. These get their own, and begin afresh."""
        shared, words = (
            self.pairings.words.max(),
            self.pairings.words[self.matches.pairings[matches]],
        )
        self.memory_starts[matches] = shared + _starts(words)
        self._of_matches("begun")[matches] = False
        self.memory = np.empty(shared + words.sum(), np.int64)

    def turns_of(self, entrant: int) -> int:
        matches, pairings = self.matches, self.pairings
        is_seated = (pairings.rows == entrant) | (pairings.columns == entrant)
        return int((matches.stops - matches.starts) @ is_seated[matches.pairings])

    def accounts_of(self, matches: range) -> Floats:
        """The part of the ledger that these matches write to."""
        first, last = self.matches.pairings[[matches[0], matches[-1]]]
        start, stop = self.pairings.account_starts[[3 * first, 3 * last + 3]]
        return self.pairings.ledger[start:stop]

    def scores(self, faults: list[MatchFault]) -> Scores:
        pairings = self.pairings
        first = np.flatnonzero(self.matches.repetitions == self.tile.repetitions.start)
        later = np.arange(len(self.lengths)) * ~pairings.once[:, None]
        losses = self.totals.reshape(-1, 2).take(first[:, None] + later, axis=0)
        return Scores(
            rows=pairings.rows,
            columns=pairings.columns,
            first_repetition=self.tile.repetitions.start,
            lengths=self.lengths,
            totals=self.schedule.layout.sign * losses + 0.0,
            once=pairings.once,
            ledger=pairings.ledger,
            account_starts=pairings.account_starts[: None if len(pairings.ledger) else 0],
            faults=faults,
        )
