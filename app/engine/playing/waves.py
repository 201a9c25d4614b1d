"""Cuts a tile's matches into waves that fit in memory.

Matches with programs move in lockstep, so a wave's are all open at once. A wave is some whole
matches within one window of the tape, or else one match.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from app.engine import sandbox
from app.engine.playing.tile_state import TileState
from app.engine.strategies.python import game_view
from app.pacing import budget, easy_bytes

# A wave may pass its plan by so much before it begins again with fewer matches.
SLACK = 1.5
# Smaller waves would be mostly overhead, so it is better to wait for this much.
LEAST_BYTES = 8 * sandbox.USUAL_INTERPRETER_BYTES
# What an entrant may spend in a tile on top of twice what was expected of it.
PATIENCE_NANOSECONDS = 5e7


class SlowEntrantError(Exception):
    def __init__(self, name: str) -> None:
        self.name = name


class SeatedProgram(NamedTuple):
    """One program in one match."""

    match: int
    side: int
    offset: int
    """Of its state, in its entrant's block."""
    block_start: int
    """Of that block, in its match's memory."""


class Wave(NamedTuple):
    matches: range
    programs: dict[sandbox.Payload, list[SeatedProgram]]
    state_bytes: int
    planned_bytes: int
    most_bytes: float
    """Both with the states."""


class Waves:
    def __init__(self, tile_state: TileState) -> None:
        self._tile_state, self._schedule = tile_state, tile_state.schedule
        self._payloads: dict[tuple[int, int, str], sandbox.Payload] = {}
        """By seat, entrant and source. Two entrants never share an interpreter."""

    def next(self, first: int, stop: int) -> Wave:
        """As many of these matches as seem to fit, by what their programs have needed so far."""
        tile_state, planned = self._tile_state, float(max(easy_bytes(), LEAST_BYTES))
        programs: dict[sandbox.Payload, list[SeatedProgram]] = defaultdict(list)
        state_bytes = size = accepted = 0
        for match in map(int, first + np.flatnonzero(tile_state.sandboxed[first:stop])):
            seated = list(self._seated(match))
            own_state = 8 * int(tile_state.pairings.words[tile_state.matches.pairings[match]])
            for payload, program in seated:
                in_last = len(programs[payload]) % payload.group_size
                size += payload.interpreter_bytes(in_last + 1) - payload.interpreter_bytes(in_last)
                programs[payload].append(program)
            size += own_state
            if not state_bytes:
                # The first match's interpreters may serve many more at little cost.
                planned = max(planned, min(SLACK * size, budget.most / SLACK))
            elif size > planned:
                for payload, _ in seated:
                    programs[payload].pop()
                stop = match
                break
            state_bytes, accepted = state_bytes + own_state, size
        most = budget.most if stop - first == 1 else min(SLACK * planned, budget.most)
        in_use = {payload: seated for payload, seated in programs.items() if seated}
        return Wave(range(first, stop), in_use, state_bytes, int(min(accepted, most)), most)

    def owner_of(self, payload: sandbox.Payload) -> str:
        number = next(key[1] for key, each in self._payloads.items() if each is payload)
        return self._schedule.layout.names[number]

    def _seated(self, match: int) -> Iterator[tuple[sandbox.Payload, SeatedProgram]]:
        schedule, pairings = self._schedule, self._tile_state.pairings
        start, pairing = len(schedule.match_state), self._tile_state.matches.pairings[match]
        for side, numbers in enumerate((pairings.rows, pairings.columns)):
            number = int(numbers[pairing])
            blueprint = schedule.sides[side].blueprints[number]
            for offset, source in blueprint.programs:
                key = schedule.layout.seats_of(side), number, source
                if key not in self._payloads:
                    self._payloads[key] = self._payload(side, number, source)
                yield self._payloads[key], SeatedProgram(match, side, offset, start)
            start += len(blueprint.block)

    def _payload(self, side: int, number: int, source: str) -> sandbox.Payload:
        schedule, seat = self._schedule, self._schedule.sides[side]
        name = schedule.layout.names[number] if number < len(schedule.entrants) else ""
        if not (limit := schedule.setup.work_limits.get(name)):
            return sandbox.Payload(source, game_view(seat.view))
        steps_a_nanosecond = 1 / (sandbox.NANOSECONDS_A_STEP * seat.program_counts[number])
        steps = int(limit.nanoseconds_a_turn * steps_a_nanosecond)
        own_limit = sandbox.WorkLimit(steps, limit.least_turns)
        payload = sandbox.Payload(source, game_view(seat.view), own_limit)
        if limit.expected_nanoseconds is not None:
            expected = limit.expected_nanoseconds * self._tile_state.turns_of(number)
            payload.patience = (PATIENCE_NANOSECONDS + 2 * expected) * steps_a_nanosecond
        return payload
