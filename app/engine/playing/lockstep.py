"""Joins sandboxed programs to the match loop.

A call into the sandbox is dear, so each call moves all of a program's matches. Their moves are left
in the programs' states, and the loop then plays one turn of every match.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.engine import sandbox
from app.engine.kernels import MatchState, fields_of, locate
from app.engine.planning import program_seed
from app.engine.playing.tile_state import TileState
from app.engine.results import MatchFault
from app.engine.strategies.python import Mailbox, game_view


class SeatedProgram(NamedTuple):
    """One program in one match."""

    match: int
    side: int
    offset: int
    """Of its state, in its entrant's block."""
    block_start: int
    """Of that block, in its match's memory."""


def _seated_programs(tile_state: TileState) -> dict[tuple[int, int, str], list[SeatedProgram]]:
    """By seat, entrant and source. Two entrants never share an interpreter."""
    schedule, pairings, seated_programs = (
        tile_state.schedule,
        tile_state.pairings,
        defaultdict(list),
    )
    for match in np.flatnonzero(tile_state.sandboxed).tolist():
        start, pairing = len(schedule.match_state), tile_state.matches.pairings[match]
        for side, number in enumerate(
            (int(pairings.rows[pairing]), int(pairings.columns[pairing]))
        ):
            blueprint = schedule.sides[side].blueprints[number]
            for offset, source in blueprint.programs:
                owner = schedule.layout.seats_of(side), number, source
                seated_programs[owner].append(SeatedProgram(match, side, offset, start))
            start += len(blueprint.block)
    return seated_programs


class Lockstep:
    def __init__(self, tile_state: TileState) -> None:
        self.tile_state, schedule = tile_state, tile_state.schedule
        self._programs: list[tuple[sandbox.Program, slice]] = []
        grouped = _seated_programs(tile_state)
        self._seated_programs = [
            seated for seated_programs in grouped.values() for seated in seated_programs
        ]
        if not grouped:
            return
        self._matches, sides, offsets, block_starts = np.array(self._seated_programs).T
        draws = np.array(tile_state.pairings.draws)[
            sides, tile_state.matches.pairings[self._matches]
        ]
        repetitions = tile_state.matches.repetitions[self._matches]
        seeds = list(map(program_seed, draws.tolist(), repetitions.tolist(), offsets.tolist()))
        start = 0
        for (side, _, source), seated_programs in grouped.items():
            own, game = (
                slice(start, start + len(seated_programs)),
                game_view(schedule.sides[side].view),
            )
            self._programs.append((sandbox.Program(source, game, seeds[own]), own))
            start = own.stop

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
        memory = self.tile_state.memory
        mine, theirs = np.where(active[self._matches], memory[self._outcomes], sandbox.IDLE)
        moves = np.concatenate([each.moves(mine[own], theirs[own]) for each, own in self._programs])
        memory[self._mailboxes] = np.where(moves < 0, self._fallbacks, moves)

    def _place(self, match: int) -> tuple[int, int, int]:
        """A match's row, column and repetition."""
        matches, pairings = self.tile_state.matches, self.tile_state.pairings
        pairing, repetition = matches.pairings[match], int(matches.repetitions[match])
        return int(pairings.rows[pairing]), int(pairings.columns[pairing]), repetition

    def _every_fault(self) -> Iterator[MatchFault]:
        for program, own in self._programs:
            for index, failure in program.failures.items():
                match, side, *_ = self._seated_programs[own.start + index]
                row, column, repetition = self._place(match)
                yield MatchFault(
                    **asdict(failure), row=row, column=column, side=side, repetition=repetition
                )

    def faults(self) -> list[MatchFault]:
        """The first of each seat in each pairing."""
        first: dict[tuple[int, int, int], MatchFault] = {}
        for fault in sorted(self._every_fault(), key=lambda each: (each.repetition, each.turn)):
            first.setdefault((fault.row, fault.column, fault.side), fault)
        return list(first.values())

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
