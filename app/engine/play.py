"""Plays one tile, a window of turns at a time, so that memory is bounded however long it is."""

from collections.abc import Callable, Iterator

import numpy as np

from app.engine.games.cost_game import CostGame
from app.engine.games.shortest_path import ShortestPath
from app.engine.ledger import CostEntry, LearnerEntry
from app.engine.lockstep import Lockstep
from app.engine.loop import Match, Pairing, Run, Tape, advance
from app.engine.randomness import derive
from app.engine.results import Chunk, Scores
from app.engine.role import COLUMN, ROW
from app.engine.schedule import Schedule
from app.engine.structs import Ints, locate, pack, pack_many
from app.engine.tiling import Tile, area

# A window stays within the processor's cache, and ends soon enough for a cancellation to be quick.
WINDOW_TURNS, WINDOW_BYTES, WINDOW_NANOSECONDS = 2**19, 2**22, 2e8


def _starts(sizes: Ints) -> Ints:
    return np.cumsum(sizes) - sizes


class Play:
    """`pulse` is told the share played so far, often. It stops the play by raising."""

    def __init__(
        self, schedule: Schedule, tile: Tile, pulse: Callable[[float], None] = lambda share: None
    ) -> None:
        self.schedule, self.tile, self.pulse = schedule, tile, pulse
        rows, columns = np.nonzero(schedule.meets[area(tile)])
        self.rows, self.columns = rows + tile.rows.start, columns + tile.columns.start
        self.lengths = schedule.lengths[tile.repetitions.start : tile.repetitions.stop]
        self.once = schedule.repeats_itself(self.rows, self.columns)
        self.keeps_history = max(tile.rows.stop, tile.columns.stop) <= len(schedule.entrants)
        self._lay_out_pairings()
        self._lay_out_matches()
        self.position = 0

    def _lay_out_pairings(self) -> None:
        (row_side, column_side), game = self.schedule.sides, self.schedule.setup.game
        sizes = np.zeros((len(self.rows), 3), np.int64)
        if self.keeps_history:
            sizes[:, ROW] = LearnerEntry.size(row_side.expert_counts[self.rows])
            sizes[:, COLUMN] = LearnerEntry.size(column_side.expert_counts[self.columns])
            sizes[:, 2] = CostEntry.size(game.dimension()) if isinstance(game, CostGame) else 0
        starts = _starts(sizes.ravel()).reshape(sizes.shape) * (sizes > 0)
        self.entries = np.stack([starts, starts + sizes], axis=-1)
        self.ledger = np.zeros(sizes.sum())
        self.has_learners = bool(sizes[:, :2].any())

        self.pool, row_starts, column_starts = self.schedule.pool
        entry = np.where(sizes > 0, starts, -1)
        self.pairings = pack_many(
            Pairing,
            len(self.rows),
            row_start=row_starts[self.rows],
            row_stop=(row_starts + row_side.words)[self.rows],
            row_entry=entry[:, ROW],
            column_start=column_starts[self.columns],
            column_stop=(column_starts + column_side.words)[self.columns],
            column_entry=entry[:, COLUMN],
            cost_entry=entry[:, 2],
            watched=row_side.watches[self.rows] | column_side.watches[self.columns],
            copies=np.where(self.once, len(self.lengths), 1),
        )

    def _lay_out_matches(self) -> None:
        schedule, (row_side, column_side) = self.schedule, self.schedule.sides
        counts = np.where(self.once, 1, len(self.lengths))
        self.first_matches = _starts(counts)
        pairing = np.repeat(np.arange(len(counts)), counts)
        nth = np.arange(len(pairing)) - self.first_matches[pairing]
        repetition, turns = nth + self.tile.repetitions.start, self.lengths[nth]
        self.tape_starts = _starts(turns)
        self.tape_stops = self.tape_starts + turns
        self.tape_length = int(self.tape_stops[-1])

        seed = derive(np.array([schedule.setup.seed]), 0)
        column_keys = derive(seed, column_side.keys[self.columns])
        pair_keys = derive(column_keys, row_side.keys[self.rows])
        if not schedule.layout.is_cost_game:
            # In a cost game all players face the same random costs, which makes them comparable.
            column_keys = derive(pair_keys, -1)
        keys = derive(pair_keys[pairing], repetition), derive(column_keys[pairing], repetition)

        # Matches take turns in one piece of memory, but those with programs are all open at once.
        words = len(schedule.board) + row_side.words[self.rows] + column_side.words[self.columns]
        programs = row_side.program_counts[self.rows] + column_side.program_counts[self.columns]
        self.sandboxed = (programs > 0)[pairing]
        own_words = words[pairing] * self.sandboxed
        memory_starts = (words.max() + _starts(own_words)) * self.sandboxed
        self.memory = np.empty(words.max() + own_words.sum(), np.int64)
        self.totals = np.zeros(2 * len(pairing))
        self.matches = pack_many(
            Match,
            len(pairing),
            pairing=pairing,
            row_key=keys[ROW],
            column_key=keys[COLUMN],
            turns=turns,
            tape_start=self.tape_starts,
            memory_start=memory_starts,
        )
        self.memory_starts = memory_starts
        self.lockstep = Lockstep(schedule, self.memory)
        for match in np.flatnonzero(self.sandboxed).tolist():
            self.lockstep.enter(
                match,
                (int(self.rows[pairing[match]]), int(self.columns[pairing[match]])),
                int(repetition[match]),
                (int(keys[ROW][match]), int(keys[COLUMN][match])),
                int(memory_starts[match]),
            )

        compiled = schedule.turn_nanoseconds(self.rows, self.columns)[programs == 0]
        game = schedule.setup.game
        by_size = WINDOW_BYTES / game.bytes_per_turn() if isinstance(game, CostGame) else np.inf
        by_time = WINDOW_NANOSECONDS / compiled.max(initial=1)
        self.window = max(1, int(min(WINDOW_TURNS, by_size, by_time)))

    def chunks(self, stop: int | None = None) -> Iterator[Chunk]:
        """Play on, up to a place on the tape or else to its end."""
        stop = self.tape_length if stop is None else stop
        while self.position < stop:
            yield self._play_window(min(self.position + self.window, stop))
            self.pulse(self.position / self.tape_length)

    def close(self) -> None:
        self.lockstep.close()

    def _play_window(self, stop: int) -> Chunk:
        start, tape = self.position, self._blank_tape(stop)
        first = np.searchsorted(self.tape_stops, start, side="right")
        present = np.arange(first, np.searchsorted(self.tape_starts, stop))
        run = self._run(tape, present[~self.sandboxed[present]], stride=stop - start)
        advance(run)
        path_words = int(run[locate(run, Run, "tape", "path_words")])

        if len(stepped := present[self.sandboxed[present]]):
            advance(self._run(tape, stepped, stride=0))
            one_turn = self._run(tape, stepped, stride=1)
            turns = np.minimum(self.tape_stops, stop) - np.maximum(self.tape_starts, start)
            rounds = int(turns[stepped].max())
            for round_ in range(rounds):
                self.lockstep.move(turns > round_)
                advance(one_turn)
                self.pulse((start + (stop - start) * round_ / rounds) / self.tape_length)

        self.position = stop
        names = ("row_actions", "column_actions", "row_experts", "column_experts", "costs")
        tracks = {name: getattr(tape, name) for name in names} | {"paths": tape.paths[:path_words]}
        return Chunk(start, stop, {name: track for name, track in tracks.items() if len(track)})

    def _blank_tape(self, stop: int) -> Tape:
        turns, game = stop - self.position, self.schedule.setup.game
        has_costs = isinstance(game, CostGame)
        return Tape(
            start=self.position,
            stop=stop,
            row_actions=np.empty(turns, np.uint16),
            column_actions=np.empty(turns * (not has_costs), np.uint16),
            row_experts=np.empty(turns * self.has_learners, np.uint16),
            column_experts=np.empty(turns * self.has_learners, np.uint16),
            costs=np.empty(turns * has_costs),
            paths=np.empty(
                turns * len(game.nodes) if isinstance(game, ShortestPath) else 0, np.int64
            ),
        )

    def _run(self, tape: Tape, chosen: Ints, stride: int) -> Ints:
        # The block holds only the address of `chosen`, so the array is kept alive here.
        self._chosen = chosen
        run = Run(
            board=self.schedule.board,
            pool=self.pool,
            pairings=self.pairings,
            matches=self.matches,
            memory=self.memory,
            totals=self.totals,
            ledger=self.ledger,
            tape=tape,
            chosen=chosen,
            stride=stride,
        )
        return pack(run)

    def scores(self) -> Scores:
        matches = self.first_matches[:, None] + np.arange(len(self.lengths)) * ~self.once[:, None]
        losses = self.totals.reshape(-1, 2)[matches]
        return Scores(
            rows=self.rows,
            columns=self.columns,
            first_repetition=self.tile.repetitions.start,
            lengths=self.lengths,
            totals=losses if self.schedule.layout.is_cost_game else 0.0 - losses,
            once=self.once,
            ledger=self.ledger,
            entries=self.entries,
            faults=self.lockstep.faults(),
        )
