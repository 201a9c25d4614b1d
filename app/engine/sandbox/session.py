"""Some matches of one program in one interpreter, held to their limits."""

from array import array
from itertools import chain
from typing import Any

from app.engine.sandbox import budgets
from app.engine.sandbox.guest.protocol import FAILED_MARK, IDLE_MARK, OFFSET
from app.engine.sandbox.records import GameView, TrapError
from app.engine.sandbox.runtime import runtime

# What tracing a move may add to its cost.
_TRACING_STEPS = 20_000_000


class Payload:
    """A compiled program and its game, in the form that the guest takes."""

    def __init__(self, compiled: dict[str, Any], game: GameView) -> None:
        self.compiled = compiled
        self.game = game
        # Set once a match has outgrown the shallow stack.
        self.deep = False
        self.game_message = {
            "actions": game.actions,
            "their_actions": game.their_actions,
            "payoffs": array("d", chain.from_iterable(game.payoffs)).tobytes().hex(),
            "noise": game.noise,
            "turns": game.turns,
        }
        self.valid_marks = "".join(chr(index + OFFSET) for index in range(len(game.actions)))
        self.valid_marks += FAILED_MARK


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
            self.instance.command(steps, "start", seeds)
            started += width
            if any(seed is not None for seed in seeds):
                width = max(1, len(seeds) * steps // (4 * self.instance.steps_used))

    def play(self, played: str) -> str:
        debts, instance = self._debts, self.instance
        moves = instance.call(
            self._saved + self._extra_steps - (max(debts) if debts else 0), played
        )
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
