"""Joins sandboxed programs to the match loop.

A call into the sandbox is dear, so each call moves all of a program's matches. Their moves are left
in the programs' states, and the loop then plays one turn of every match.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
from numpy.typing import NDArray

from app.engine import sandbox
from app.engine.kernels import MatchState, fields_of, locate
from app.engine.planning import program_seed
from app.engine.playing.tile_state import TileState
from app.engine.playing.waves import Wave
from app.engine.results import MatchFault
from app.engine.strategies.python import Mailbox
from app.pacing import Holding


class Lockstep:
    """The matches with programs in one wave."""

    def __init__(self, tile_state: TileState, wave: Wave) -> None:
        self.tile_state, schedule = tile_state, tile_state.schedule
        self._programs: list[tuple[sandbox.Program, slice]] = []
        self._seated_programs = [seated for each in wave.programs.values() for seated in each]
        self._state_memory = Holding(wave.state_bytes)
        self._matches, sides, offsets, block_starts = np.array(self._seated_programs).T
        draws = np.array(tile_state.pairings.draws)[
            sides, tile_state.matches.pairings[self._matches]
        ]
        repetitions = tile_state.matches.repetitions[self._matches]
        seeds = list(map(program_seed, draws.tolist(), repetitions.tolist(), offsets.tolist()))
        start, room = 0, sandbox.Room(wave.most_bytes, can_shrink=len(wave.matches) > 1)
        for payload, seated in wave.programs.items():
            own = slice(start, start + len(seated))
            self._programs.append((sandbox.Program(payload, seeds[own], room), own))
            start = own.stop

        tile_state.open_at_once(np.unique(self._matches))
        memory_starts = tile_state.memory_starts[self._matches]
        last_outcome = [
            [locate(schedule.match_state, MatchState, seat, who) for seat in ("row", "column")]
            for who in ("mine", "theirs")
        ]
        self._outcomes = memory_starts + np.array(last_outcome)[:, sides]
        self._mailboxes = memory_starts + block_starts + offsets + fields_of(Mailbox)["move"].word
        stated = schedule.setup.failure_action
        fallbacks = [side.view.action(stated) if stated else 0 for side in schedule.sides]
        self._fallbacks = np.array(fallbacks)[sides]

    def move(self, active: NDArray[np.bool_]) -> None:
        """Fetch the next move of every program in the active matches."""
        memory, moving = self.tile_state.memory, active[self._matches]
        mine, theirs = np.where(moving, memory[self._outcomes], sandbox.IDLE)
        moves = np.concatenate([each.moves(mine[own], theirs[own]) for each, own in self._programs])
        memory[self._mailboxes[moving]] = np.where(moves < 0, self._fallbacks, moves)[moving]

    def _place(self, match: int) -> tuple[int, int, int]:
        """A match's row, column and repetition."""
        matches, pairings = self.tile_state.matches, self.tile_state.pairings
        pairing, repetition = matches.pairings[match], int(matches.repetitions[match])
        return int(pairings.rows[pairing]), int(pairings.columns[pairing]), repetition

    def faults(self) -> Iterator[MatchFault]:
        for program, own in self._programs:
            for index, failure in program.failures.items():
                match, side, *_ = self._seated_programs[own.start + index]
                row, column, repetition = self._place(match)
                yield MatchFault(
                    **asdict(failure), row=row, column=column, side=side, repetition=repetition
                )

    def printed(self, entrant: int) -> dict[int, str]:
        """What an entrant's programs have printed, by match id."""
        printed: dict[int, str] = defaultdict(str)
        for program, own in self._programs:
            for index, (match, side, *_) in enumerate(self._seated_programs[own]):
                if (place := self._place(match))[side] == entrant:
                    printed[self.tile_state.schedule.layout.match_id(*place)] += program.printed(
                        index
                    )
        return printed

    def close(self) -> None:
        for program, _ in self._programs:
            program.close()
        self.tile_state.open_at_once(self._matches[:0])
        self._state_memory.resize(0)
