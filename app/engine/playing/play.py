"""Plays one tile, a window of turns at a time, so that memory is bounded however long it is."""

from collections.abc import Callable, Iterator

import numpy as np

from app.engine.kernels import Block, Ints, locate, pack
from app.engine.planning import Schedule, Tile
from app.engine.playing.lockstep import Lockstep
from app.engine.playing.loop import Tape, Work, advance
from app.engine.playing.tile_state import TileState
from app.engine.results import Chunk, Scores

# A window stays within the processor's cache, and ends soon enough for a cancellation to be quick.
WINDOW_TURNS, WINDOW_BYTES, WINDOW_NANOSECONDS = 2**19, 2**22, 2e8
TRACKS = ("row_actions", "column_actions", "row_experts", "column_experts", "costs")


class Play:
    """`pulse` is told the share played so far, often. It stops the play by raising."""

    def __init__(
        self, schedule: Schedule, tile: Tile, pulse: Callable[[float], None] = lambda share: None
    ) -> None:
        self.schedule, self.pulse = schedule, pulse
        self.tile_state = TileState(schedule, tile)
        self.lockstep = Lockstep(self.tile_state)
        self.position, self.length = 0, int(self.tile_state.matches.stops[-1])

        pairings, game = self.tile_state.pairings, schedule.setup.game
        compiled = schedule.turn_nanoseconds(pairings.rows, pairings.columns)[~pairings.sandboxed]
        by_time = WINDOW_NANOSECONDS / compiled.max(initial=1)
        by_size = WINDOW_BYTES / max(game.bytes_per_turn(), 1)
        self.window = max(1, int(min(WINDOW_TURNS, by_size, by_time)))

    def chunks(self, stop: int | None = None) -> Iterator[Chunk]:
        """Play on, up to a place on the tape or else to its end."""
        stop = self.length if stop is None else stop
        while self.position < stop:
            yield self._play_window(self._blank_tape(min(self.position + self.window, stop)))
            self.pulse(self.position / self.length)

    def scores(self) -> Scores:
        return self.tile_state.scores(self.lockstep.faults())

    def close(self) -> None:
        self.lockstep.close()

    def _play_window(self, tape: Tape) -> Chunk:
        here = self.tile_state.matches.within(tape.start, tape.stop)
        present, sandboxed = np.arange(here.start, here.stop), self.tile_state.sandboxed[here]
        work = self._work(tape, present[~sandboxed], stride=tape.stop - tape.start)
        advance(work)
        if sandboxed.any():
            self._play_in_lockstep(tape, present[sandboxed])
        self.position = tape.stop

        tracks = {name: getattr(tape, name) for name in TRACKS}
        tracks["paths"] = tape.paths[: work[locate(work, Work, "tape", "path_words")]]
        kept = {name: track for name, track in tracks.items() if len(track)}
        return Chunk(tape.start, tape.stop, kept)

    def _play_in_lockstep(self, tape: Tape, matches: Ints) -> None:
        starts, stops = self.tile_state.matches.starts, self.tile_state.matches.stops
        turns = np.minimum(stops, tape.stop) - np.maximum(starts, tape.start)
        rounds = int(turns[matches].max())
        advance(self._work(tape, matches, stride=0))
        one_turn = self._work(tape, matches, stride=1)
        for round_ in range(rounds):
            self.lockstep.move(active=turns > round_)
            advance(one_turn)
            self.pulse((tape.start + (tape.stop - tape.start) * round_ / rounds) / self.length)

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
