"""Plays one tile, a window of turns at a time, so that memory is bounded however long it is."""

from collections.abc import Callable, Iterator

import numpy as np

from app.engine.kernels import Block, Ints, locate, pack
from app.engine.planning import Schedule, Tile
from app.engine.playing.lockstep import Lockstep
from app.engine.playing.loop import Tape, Work, advance
from app.engine.playing.tile_state import TileState, bytes_to_play
from app.engine.playing.waves import SlowEntrantError, Waves
from app.engine.results import Chunk, MatchFault, Scores
from app.engine.sandbox import CrowdedError, TooSlowError
from app.pacing import Holding, pause, processors

# A window stays within the processor's cache, and ends soon enough for a cancellation to be quick.
WINDOW_TURNS, WINDOW_BYTES, WINDOW_NANOSECONDS = 2**19, 2**22, 5e7
TAPE_BYTES_A_TURN = 16
BRIEF_NANOSECONDS = 2e6
TRACKS = ("row_actions", "column_actions", "row_experts", "column_experts", "costs")


class Play:
    """`pulse` is told the share played so far, often. It stops the play by raising.

    `prints_of` is an entrant whose prints are wanted, which takes playing its matches again.
    """

    def __init__(
        self,
        schedule: Schedule,
        tile: Tile,
        pulse: Callable[[float], None] = lambda share: None,
        prints_of: int | None = None,
    ) -> None:
        self.schedule, self.pulse, self._prints_of = schedule, pulse, prints_of
        self._memory = Holding(bytes_to_play(schedule, tile))
        self.tile_state = TileState(schedule, tile)
        self.waves = Waves(self.tile_state)
        self._lockstep: Lockstep | None = None
        self._faults: dict[tuple[int, int, int], MatchFault] = {}
        """The first of each seat in each pairing."""
        self.printed: dict[int, str] = {}
        """By match id."""
        self.position, self.length = 0, int(self.tile_state.matches.stops[-1])

        pairings, game = self.tile_state.pairings, schedule.setup.game
        self._nanoseconds = schedule.turn_nanoseconds(pairings.rows, pairings.columns)
        compiled = self._nanoseconds[~pairings.sandboxed]
        by_time = WINDOW_NANOSECONDS / compiled.max(initial=1)
        by_size = WINDOW_BYTES / max(game.bytes_per_turn(), 1)
        self.window = max(1, int(min(WINDOW_TURNS, by_size, by_time)))
        on_tape = min(self.window, self.length) * (TAPE_BYTES_A_TURN + game.bytes_per_turn())
        self._memory.resize(self._memory.size + on_tape)
        self._wave_stop = 0 if pairings.sandboxed.any() else self.length
        """On the tape."""

    def chunks(self, stop: int | None = None) -> Iterator[Chunk]:
        """Play on, up to a place on the tape or else to its end."""
        stop = self.length if stop is None else stop
        while self.position < stop:
            pause(needs_gil=self._lockstep is not None)
            yield self._open_wave(stop) if self.position == self._wave_stop else self._play_on(stop)
            self.pulse(self.position / self.length)

    def scores(self) -> Scores:
        """Once it has been played to its end. This also completes `printed`."""
        self._end_wave()
        faults = sorted(self._faults.values(), key=lambda each: (each.repetition, each.turn))
        return self.tile_state.scores(faults)

    def close(self) -> None:
        self._drop_wave()
        self._memory.resize(0)

    def _open_wave(self, stop: int) -> Chunk:
        """Plays its first window, which is all of it if it may have to begin again."""
        self._end_wave()
        stops, reach = self.tile_state.matches.stops, min(self.position + self.window, stop)
        first, end = stops.searchsorted((self.position, reach), "right")
        while True:
            wave = self.waves.next(first, max(end, first + 1))
            self._wave_stop = int(stops[wave.matches[-1]])
            self._lockstep = Lockstep(self.tile_state, wave) if wave.programs else None
            accounts = self.tile_state.accounts_of(wave.matches)
            before = accounts.copy()
            try:
                return self._play_on(stop)
            except CrowdedError:
                self._drop_wave()
                accounts[:], end = before, first + len(wave.matches) // 2

    def _end_wave(self) -> None:
        if lockstep := self._lockstep:
            # Waves go by repetition within a pairing, so an earlier wave's fault stays.
            for fault in sorted(lockstep.faults(), key=lambda each: (each.repetition, each.turn)):
                self._faults.setdefault((fault.row, fault.column, fault.side), fault)
            if self._prints_of is not None:
                self.printed |= lockstep.printed(self._prints_of)
        self._drop_wave()

    def _drop_wave(self) -> None:
        if self._lockstep:
            self._lockstep.close()
        self._lockstep = None

    def _play_on(self, stop: int) -> Chunk:
        end = min(self.position + self.window, self._wave_stop, stop)
        return self._play_window(self._blank_tape(end))

    def _play_window(self, tape: Tape) -> Chunk:
        here = self.tile_state.matches.within(tape.start, tape.stop)
        present, sandboxed = np.arange(here.start, here.stop), self.tile_state.sandboxed[here]
        if self._lockstep and sandboxed.any():
            self._play_in_lockstep(self._lockstep, tape, present[sandboxed])
        work = self._work(tape, present[~sandboxed], stride=tape.stop - tape.start)
        advance(work)
        self.position = tape.stop

        tracks = {name: getattr(tape, name) for name in TRACKS}
        tracks["paths"] = tape.paths[: work[locate(work, Work, "tape", "path_words")]]
        kept = {name: track for name, track in tracks.items() if len(track)}
        return Chunk(tape.start, tape.stop, kept)

    def _play_in_lockstep(self, lockstep: Lockstep, tape: Tape, matches: Ints) -> None:
        starts, stops = self.tile_state.matches.starts, self.tile_state.matches.stops
        turns = np.minimum(stops, tape.stop) - np.maximum(starts, tape.start)
        rounds = int(turns[matches].max())
        advance(self._work(tape, matches, stride=0))
        is_brief = (
            self._nanoseconds[self.tile_state.matches.pairings[matches]].sum() < BRIEF_NANOSECONDS
        )
        last_rounds = set((turns[matches] - 1).tolist())
        for round_ in range(rounds):
            if round_ == 0 or round_ in last_rounds:
                one_turn = self._work(tape, matches[turns[matches] > round_ + 1], stride=1)
            try:
                lockstep.move(active=turns > round_)
            except TooSlowError as slow:
                raise SlowEntrantError(self.waves.owner_of(*slow.args)) from None
            advance(one_turn, is_brief and processors.is_shared)
            self.pulse((tape.start + (tape.stop - tape.start) * round_ / rounds) / self.length)
        # The last turns come in order, so the ledger's sums are the same in any size of wave.
        advance(self._work(tape, matches, stride=1))

    def _blank_tape(self, stop: int) -> Tape:
        turns, game = stop - self.position, self.schedule.setup.game
        has_costs, has_learners = game.dimension() > 0, self.tile_state.pairings.has_learners
        return Tape(
            start=self.position,
            stop=stop,
            row_actions=np.empty(turns, np.uint16),
            column_actions=np.empty(turns * (not has_costs), np.uint16),
            row_experts=np.empty(turns * has_learners, np.uint16),
            column_experts=np.empty(turns * has_learners, np.uint16),
            costs=np.empty(turns * has_costs),
            paths=np.empty(turns * game.path_words(), np.int64),
        )

    def _work(self, tape: Tape, chosen: Ints, stride: int) -> Block:
        tile_state = self.tile_state
        work = Work(
            match_state=self.schedule.match_state,
            pool=tile_state.pairings.pool,
            pairings=tile_state.pairings.blocks,
            matches=tile_state.blocks,
            memory=tile_state.memory,
            totals=tile_state.totals,
            ledger=tile_state.pairings.ledger,
            tape=tape,
            chosen=chosen,
            stride=stride,
        )
        return pack(work)
