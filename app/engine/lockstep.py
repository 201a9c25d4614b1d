"""Joins sandboxed programs to the match loop.

A call into the sandbox is dear, so each call moves all of a program's matches. Their moves are left
in the programs' states, and the loop then plays one turn of every match.
"""

from collections import defaultdict
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from app.engine import sandbox
from app.engine.randomness import derive
from app.engine.results import MatchFault
from app.engine.schedule import Schedule
from app.engine.seat import Board
from app.engine.strategies.python import Mailbox, game_view
from app.engine.structs import Ints, layout, locate


@dataclass(frozen=True)
class Stint:
    """One program in one match."""

    match: int
    pairing: tuple[int, int]
    repetition: int
    side: int
    key: int
    offset: int
    memory_start: int
    state_start: int


class Lockstep:
    def __init__(self, schedule: Schedule, memory: Ints) -> None:
        self.schedule, self.memory = schedule, memory
        self._stints: dict[tuple[int, int, str], list[Stint]] = defaultdict(list)
        self._programs: list[tuple[sandbox.Program, slice]] = []

    def enter(
        self,
        match: int,
        pairing: tuple[int, int],
        repetition: int,
        keys: tuple[int, int],
        memory_start: int,
    ) -> None:
        start = memory_start + len(self.schedule.board)
        for side, number in enumerate(pairing):
            blueprint = self.schedule.sides[side].blueprints[number]
            for offset, source in blueprint.programs:
                stint = Stint(
                    match,
                    pairing,
                    repetition,
                    side,
                    keys[side],
                    offset,
                    memory_start,
                    start + offset,
                )
                self._stints[self.schedule.layout.seats_of(side), number, source].append(stint)
            start += len(blueprint.block)

    @cached_property
    def _wiring(self) -> tuple[Ints, Ints, Ints, Ints]:
        """Starts the programs. For each stint: its match, its last outcome's place, its mailbox,
        and what it plays once it has failed."""
        board, setup = self.schedule.board, self.schedule.setup
        every: list[Stint] = []
        for (side, _, source), stints in self._stints.items():
            keys, offsets = np.array([(stint.key, stint.offset) for stint in stints]).T
            seeds = derive(keys, -1 - offsets).view(np.uint64).tolist()
            program = sandbox.Program(source, game_view(self.schedule.sides[side].role), seeds)
            self._programs.append((program, slice(len(every), len(every) + len(stints))))
            every += stints
        matches, sides, memory_starts, state_starts = np.array(
            [(stint.match, stint.side, stint.memory_start, stint.state_start) for stint in every]
        ).T
        seen = [
            [locate(board, Board, seat, who) for seat in ("row", "column")]
            for who in ("mine", "theirs")
        ]
        fallbacks = [
            side.role.action(setup.failure_action) if setup.failure_action else 0
            for side in self.schedule.sides
        ]
        mailboxes = state_starts + layout(Mailbox)["move"].word
        return (
            matches,
            np.array(seen)[:, sides] + memory_starts,
            mailboxes,
            np.array(fallbacks)[sides],
        )

    def move(self, active: NDArray[np.bool_]) -> None:
        """Fetch the next move of every program in the active matches."""
        matches, outcomes, mailboxes, fallbacks = self._wiring
        mine, theirs = np.where(active[matches], self.memory[outcomes], sandbox.IDLE)
        moves = np.concatenate(
            [program.moves(mine[own], theirs[own]) for program, own in self._programs]
        )
        self.memory[mailboxes] = np.where(moves < 0, fallbacks, moves)

    def faults(self) -> list[MatchFault]:
        first: dict[tuple[tuple[int, int], int], MatchFault] = {}
        for (program, _), stints in zip(self._programs, self._stints.values(), strict=True):
            for index, failure in program.failures.items():
                stint = stints[index]
                row, column = stint.pairing
                fault = MatchFault(
                    **asdict(failure),
                    row=row,
                    column=column,
                    side=stint.side,
                    repetition=stint.repetition,
                )
                rival = first.get((stint.pairing, stint.side), fault)
                first[stint.pairing, stint.side] = min(
                    rival, fault, key=lambda f: (f.repetition, f.turn)
                )
        return list(first.values())

    def printed(self, match: int, side: int) -> str:
        """What the programs in one seat of a match have printed."""
        return "".join(
            program.printed(index)
            for (program, _), stints in zip(self._programs, self._stints.values(), strict=True)
            for index, stint in enumerate(stints)
            if (stint.match, stint.side) == (match, side)
        )

    def close(self) -> None:
        for program, _ in self._programs:
            program.close()
