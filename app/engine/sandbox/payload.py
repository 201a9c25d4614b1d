"""A compiled program in its game, and what its matches so far have shown about it."""

import math
from array import array
from itertools import chain
from typing import Any

from app.engine.sandbox import budgets
from app.engine.sandbox.compiler import compile_source
from app.engine.sandbox.guest.protocol import FAILED_MARK, OFFSET
from app.engine.sandbox.records import Failure, GameView, TooSlowError, WorkLimit
from app.pacing import pause


class Payload:
    """What it learns saves later matches some replays, and changes no result."""

    def __init__(self, source: str, game: GameView, work_limit: WorkLimit | None = None) -> None:
        compiled = compile_source(source)
        self.refusal = compiled if isinstance(compiled, Failure) else None
        self.compiled: dict[str, Any] = {} if isinstance(compiled, Failure) else compiled
        self.game, self.work_limit = game, work_limit
        self.game_message = {
            "actions": game.actions,
            "their_actions": game.their_actions,
            "payoffs": array("d", chain.from_iterable(game.payoffs)).tobytes().hex(),
            "noise": game.noise,
            "turns": game.turns,
        }
        self.valid_marks = "".join(chr(index + OFFSET) for index in range(len(game.actions)))
        self.valid_marks += FAILED_MARK

        self.deep = False
        """Set once a match has outgrown the shallow stack."""
        self.is_steady = True
        """Until a long call has come straight after a short one."""
        self.outgrown: float = budgets.LEAST_BYTES_A_MATCH
        """The most bytes a match that an interpreter has had, and has run out of."""
        self.most_together = budgets.GROUP_SIZE if self.compiled.get("shareable") else 1
        self.traps: dict[bytes, Failure] = {}
        """Stopping a runaway is dear, so it is done once for matches that cannot differ."""
        self.steps_to_start = self.steps_to_move = 0
        """Of all its matches, replays included."""
        self.patience = math.inf
        """The steps after which `TooSlowError` is raised."""

    def pause(self, needs_gil: bool) -> None:
        """Between two calls into an interpreter."""
        pause(needs_gil)
        if self.steps_to_start + self.steps_to_move > self.patience:
            raise TooSlowError(self)

    @property
    def group_size(self) -> int:
        """How many matches are likely to last in one interpreter."""
        fitting = (budgets.SHARED_ALLOWANCES[-1] - 1) // self.outgrown
        return max(1, min(self.most_together, int(fitting)))

    def allowance(self, matches: int) -> int:
        """The bytes to give an interpreter of so many matches."""
        sizes = budgets.LONE_ALLOWANCES if matches == 1 else budgets.SHARED_ALLOWANCES
        return next((size for size in sizes if size / matches > self.outgrown), sizes[-1])

    def interpreter_bytes(self, matches: int) -> int:
        return self.allowance(matches) + budgets.INSTANCE_OVERHEAD if matches else 0
