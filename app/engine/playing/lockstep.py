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
from app.engine.kernels.state import Board
from app.engine.kernels.structs import layout, locate
from app.engine.planning.luck import program_seed
from app.engine.playing.tile_state import Lineup
from app.engine.results.scores import MatchFault
from app.engine.strategies.python import Mailbox, game_view


class Stint(NamedTuple):
    """One program in one match."""

    match: int
    side: int
    offset: int
    """Of its state, in its entrant's block."""
    block_start: int
    """Of that block, in its match's memory."""


def _stints(lineup: Lineup) -> dict[tuple[int, int, str], list[Stint]]:
    """By seat, entrant and source. Two entrants never share an interpreter."""
    schedule, pairings, stints = lineup.schedule, lineup.pairings, defaultdict(list)
    for match in np.flatnonzero(lineup.sandboxed).tolist():
        start, pairing = len(schedule.board), lineup.matches.pairings[match]
        for side, number in enumerate(
            (int(pairings.rows[pairing]), int(pairings.columns[pairing]))
        ):
            blueprint = schedule.sides[side].blueprints[number]
            for offset, source in blueprint.programs:
                owner = schedule.layout.seats_of(side), number, source
                stints[owner].append(Stint(match, side, offset, start))
            start += len(blueprint.block)
    return stints


class Lockstep:
    def __init__(self, lineup: Lineup) -> None:
        self.lineup, schedule = lineup, lineup.schedule
        self._programs: list[tuple[sandbox.Program, slice]] = []
        grouped = _stints(lineup)
        self._stints = [stint for stints in grouped.values() for stint in stints]
        if not grouped:
            return
        self._matches, sides, offsets, block_starts = np.array(self._stints).T
        draws = np.array(lineup.pairings.draws)[sides, lineup.matches.pairings[self._matches]]
        repetitions = lineup.matches.repetitions[self._matches]
        seeds = list(map(program_seed, draws.tolist(), repetitions.tolist(), offsets.tolist()))
        start = 0
        for (side, _, source), stints in grouped.items():
            own, game = slice(start, start + len(stints)), game_view(schedule.sides[side].role)
            self._programs.append((sandbox.Program(source, game, seeds[own]), own))
            start = own.stop

        memory_starts = lineup.memory_starts[self._matches]
        last_outcome = [
            [locate(schedule.board, Board, seat, who) for seat in ("row", "column")]
            for who in ("mine", "theirs")
        ]
        self._outcomes = memory_starts + np.array(last_outcome)[:, sides]
        self._mailboxes = memory_starts + block_starts + offsets + layout(Mailbox)["move"].word
        stated = schedule.setup.failure_action
        fallbacks = [side.role.action(stated) if stated else 0 for side in schedule.sides]
        self._fallbacks = np.array(fallbacks)[sides]

    def move(self, active: NDArray[np.bool_]) -> None:
        """Fetch the next move of every program in the active matches."""
        memory = self.lineup.memory
        mine, theirs = np.where(active[self._matches], memory[self._outcomes], sandbox.IDLE)
        moves = np.concatenate([each.moves(mine[own], theirs[own]) for each, own in self._programs])
        memory[self._mailboxes] = np.where(moves < 0, self._fallbacks, moves)

    def _every_fault(self) -> Iterator[MatchFault]:
        lineup, pairings = self.lineup, self.lineup.pairings
        for program, own in self._programs:
            for index, failure in program.failures.items():
                match, side, *_ = self._stints[own.start + index]
                yield MatchFault(
                    **asdict(failure),
                    row=pairings.rows[lineup.matches.pairings[match]],
                    column=pairings.columns[lineup.matches.pairings[match]],
                    side=side,
                    repetition=lineup.matches.repetitions[match],
                )

    def faults(self) -> list[MatchFault]:
        """The first of each seat in each pairing."""
        first: dict[tuple[int, int, int], MatchFault] = {}
        for fault in sorted(self._every_fault(), key=lambda each: (each.repetition, each.turn)):
            first.setdefault((fault.row, fault.column, fault.side), fault)
        return list(first.values())

    def printed(self, match: int, side: int) -> str:
        """What the programs in one seat of a match have printed."""
        return "".join(
            program.printed(index)
            for program, own in self._programs
            for index, stint in enumerate(self._stints[own])
            if (stint.match, stint.side) == (match, side)
        )

    def close(self) -> None:
        for program, _ in self._programs:
            program.close()
