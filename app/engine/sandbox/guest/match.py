"""One match's private state, and what it tells the host."""

import json
import os
import random
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from .history import History
from .protocol import CAUSE_LENGTH, FILENAME, PRINTED_IN_A_MOVE, PRINTED_KEPT

_host = import_module("wit_world")
_PIECES_KEPT = 64
_DRAWS = [name for name in random.__all__ if hasattr(random.Random, name)]


class Match:
    def __init__(self, index: int, seed: int) -> None:
        self.index = index
        self.seed = seed
        self.reseedings = 0
        self.turn = 0
        self.mine, self.theirs = History(), History()
        self.scope: dict[str, Any] = {}
        self.printed: list[str] = []
        self.printing_turn = 0
        self.printed_this_turn = 0

    @cached_property
    def random_module(self) -> ModuleType:
        """A `random` of its own in a shared interpreter, made on first import."""
        generator = random.Random(self.seed)
        module = ModuleType("random")
        vars(module).update({name: getattr(generator, name) for name in _DRAWS})
        vars(module).update(Random=random.Random, __getattr__=leave_shared_instance)
        return module

    def next_seed(self) -> int:
        """Stands in for the entropy that `random.seed()` would take from the system."""
        self.reseedings += 1
        return (self.reseedings << 64) + self.seed

    def write(self, text: str) -> None:
        if self.printing_turn != self.turn:
            self.printing_turn, self.printed_this_turn = self.turn, 0
        self.printed.append(text[-PRINTED_KEPT:])
        if len(self.printed) > _PIECES_KEPT:
            self.printed = [self._printed_text()]
        self.printed_this_turn += len(text)
        if self.printed_this_turn > PRINTED_IN_A_MOVE:
            # An exception could be caught, and a trap cannot.
            self.report(f"output limit: printed over {PRINTED_IN_A_MOVE:,} characters in a move")
            os.abort()

    def _printed_text(self) -> str:
        return "".join(self.printed)[-PRINTED_KEPT:]

    def report(self, cause: str | None = None, line: int | None = None) -> None:
        note = {"cause": cause and cause[:CAUSE_LENGTH], "line": line, "match": self.index}
        _host.report(json.dumps(note | {"printed": self._printed_text()}))

    def report_error(self, error: BaseException) -> None:
        line, trace = None, error.__traceback__
        while trace:
            if trace.tb_frame.f_code.co_filename == FILENAME:
                line = trace.tb_lineno
            trace = trace.tb_next
        try:
            detail = str(error)[:CAUSE_LENGTH]
        except BaseException:
            detail = ""
        self.report(type(error).__name__ + (f": {detail}" if detail else ""), line)


class _Now:
    """Whose code is running. It is also `sys.stdout`."""

    __slots__ = ("match",)
    match: Match

    def write(self, text: str) -> int:
        self.match.write(text)
        return len(text)

    def flush(self) -> None:
        pass


now = _Now()


def changing(target: object) -> object:
    """Called with whatever the program is about to change."""
    if type(target) is list:
        mine, theirs = now.match.mine, now.match.theirs
        if target is mine.shown or target is mine.spare:
            mine.give_up(now.match.turn)
        elif target is theirs.shown or target is theirs.spare:
            theirs.give_up(now.match.turn)
    return target


def multiplying(factor: object) -> object:
    """Called with the right side of `*=`, which empties a list unless it is positive."""
    if type(factor) is not float and not (type(factor) is int and factor > 0):
        now.match.mine.give_up(now.match.turn)
        now.match.theirs.give_up(now.match.turn)
    return factor


def leave_shared_instance(*_: Any, **__: Any) -> NoReturn:
    """Stop before a match touches what others can see. The host then plays each one alone."""
    try:
        _host.report('{"unshareable": true}')
    finally:  # Near the limit of recursion, the report can fail.
        os.abort()
