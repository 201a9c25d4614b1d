"""Some matches of one program in one interpreter, held to their limits."""

import math

from app.engine.sandbox import budgets
from app.engine.sandbox.guest.protocol import IDLE_MARK
from app.engine.sandbox.payload import Payload
from app.engine.sandbox.records import (
    NotBriefError,
    OutOfStepsError,
    OverWorkLimitError,
    TooManyTogetherError,
    TrapError,
)
from app.engine.sandbox.runtime import runtime
from app.pacing import processors

# What tracing a move may add to its cost.
_TRACING_STEPS = 20_000_000
# Less than the simplest move takes.
_LEAST_STEPS_A_MOVE = 4_500
_BRIEF_STEPS, _MOST_BRIEF_STEPS = 500_000, 10_000_000


class Session:
    """With one match, this defines the limits. With more, a trap is only a doubt.

    Steps can be counted only for a whole call, so each match in it is charged for all of them.
    """

    def __init__(self, payload: Payload, seeds: list[int | None], memory_bytes: int) -> None:
        self._payload = payload
        self._seeds = seeds
        self._margin = budgets.SHARING_MARGIN if len(seeds) > 1 else 1
        self._saved = budgets.STEPS_SAVED // self._margin
        self._per_turn = budgets.STEPS_PER_TURN // self._margin
        self._extra_steps = 0
        self._debts: list[int] = []
        self._calls, self._was_brief = 0, False
        self.steps_spent = self._steps_of_others = 0
        self.deep = payload.deep
        self.instance = runtime(self.deep).instantiate(memory_bytes)
        self.instance.notes_left = len(seeds) + 1
        self.notes = self.instance.notes

    def load(self) -> None:
        payload, shared = self._payload, len(self._seeds) > 1
        self.instance.command(
            budgets.STEPS_TO_PREPARE, "load", payload.compiled, payload.game_message, shared
        )

    def start(self) -> None:
        """Run the top level for every match, as many in a call as its cost so far allows."""
        steps = budgets.STEPS_AT_START // self._margin + self._extra_steps
        started, width = 0, 1
        while seeds := self._seeds[started : started + width]:
            self._payload.pause(needs_gil=True)
            self.instance.command(steps, "start", seeds)
            self.steps_spent += self.instance.steps_used
            self._payload.steps_to_start += self.instance.steps_used
            started += width
            if any(seed is not None for seed in seeds):
                width = max(1, len(seeds) * steps // (4 * self.instance.steps_used))

    def _call(self, steps: int, played: str) -> str:
        """Among other owners' work, a brief call keeps the GIL: getting it back takes longer."""
        payload, instance = self._payload, self.instance
        is_brief = self._was_brief and payload.is_steady and processors.is_shared
        if not is_brief or steps <= _MOST_BRIEF_STEPS:
            moves = instance.call(steps, played, is_brief=is_brief)
        else:
            try:
                moves = instance.call(_MOST_BRIEF_STEPS, played, is_brief=True)
            except OutOfStepsError:
                payload.is_steady = False
                raise NotBriefError from None
        self._was_brief = instance.steps_used < _BRIEF_STEPS
        return moves

    def _call_within_work_limit(self, steps: int, played: str) -> str:
        if not (limit := self._payload.work_limit):
            return self._call(steps, played)
        self._calls += 1
        # Whichever match took most, each of the others took something.
        others = len(self._seeds) - 1 - played[::2].count(IDLE_MARK)
        self._steps_of_others += (of_others := others * _LEAST_STEPS_A_MOVE)
        a_turn = limit.steps_a_turn // min(self._margin, budgets.WORK_MARGIN)
        left = a_turn * max(self._calls, limit.least_turns) + self._extra_steps
        left -= self.steps_spent - self._steps_of_others
        try:
            moves = self._call(max(0, min(steps, left)), played)
        except OutOfStepsError as trap:
            raise OverWorkLimitError() if left < steps else trap from None
        # Matches that will have to part do so early, when there is little to replay.
        is_checked = others and self._calls >= 4 and self._calls.bit_count() == 1
        if is_checked and (charged := self.instance.steps_used - of_others) > a_turn:
            raise TooManyTogetherError(parts=math.ceil(1.25 * charged / max(a_turn, 1)))
        return moves

    def play(self, played: str) -> str:
        self._payload.pause(needs_gil=self.instance.steps_used < _BRIEF_STEPS)
        debts, instance = self._debts, self.instance
        steps = self._saved + self._extra_steps - (max(debts) if debts else 0)
        moves = self._call_within_work_limit(steps, played)
        self.steps_spent += instance.steps_used
        self._payload.steps_to_move += instance.steps_used
        overspent = instance.steps_used - self._per_turn
        if overspent > 0 or debts:
            debts = [
                debt if mark == IDLE_MARK else max(0, debt + overspent)
                for debt, mark in zip(debts or [0] * len(self._seeds), played[::2], strict=True)
            ]
            self._debts = debts if any(debts) else []
        if self._margin == 1 and (len(moves) != 1 or moves not in self._payload.valid_marks):
            raise TrapError("not a move")
        if 2 * len(moves) != len(played) or moves.strip(self._payload.valid_marks + IDLE_MARK):
            raise TrapError("not moves")
        return moves

    def trace(self) -> None:
        """From here on, `notes` follows the line that is running."""
        self._extra_steps = _TRACING_STEPS
        self.instance.trace(budgets.STEPS_SAVED)

    def close(self) -> None:
        self.instance.close()
