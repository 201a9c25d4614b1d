"""Plays one program's matches in lockstep."""

import gc
import inspect
import marshal
import random
import sys
from collections.abc import Callable
from enum import Enum
from types import FunctionType
from typing import Any

from .environment import LONE_BUILTINS, SHARED_BUILTINS
from .game import not_one_of, read_game
from .history import UNHELD, History
from .match import Match, now
from .protocol import FAILED_MARK, FILENAME, FIRST, IDLE, IDLE_MARK, MODULE_NAME, OFFSET

_SIGNATURE = "strategy(mine, theirs, memory, game)"
_VALUE_SHOWN = 100

Strategy = Callable[[list[str], list[str], dict[Any, Any], Any], Any]


def _first_line(strategy: Any) -> int | None:
    is_own = isinstance(strategy, FunctionType) and strategy.__code__.co_filename == FILENAME
    return strategy.__code__.co_firstlineno if is_own else None


def _takes_four_arguments(strategy: Any) -> bool:
    if not isinstance(strategy, FunctionType) or strategy.__code__.co_argcount == 4:
        return True
    try:
        inspect.signature(strategy, follow_wrapped=False).bind(*range(4))
    except TypeError:
        return False
    return True


def _by_code(actions: tuple[str, ...]) -> list[str]:
    # Interned, so that comparing one with a literal in the program is a test of identity.
    return [""] * OFFSET + [sys.intern(name) for name in actions]


class Player:
    def __init__(self, compiled: dict[str, Any], game: dict[str, Any], shared: bool) -> None:
        code = (shared and compiled["guarded_code"]) or compiled["code"]
        self.code = marshal.loads(bytes.fromhex(code))
        self.reuses_lists = compiled["reuses_lists"]
        self.checks_lists = compiled["checks_lists"]
        self.shared = shared
        self.game = read_game(**game)
        self.my_names = _by_code(self.game.actions)
        self.their_names = _by_code(self.game.their_actions)
        self.marks = {name: chr(code) for code, name in enumerate(self.my_names) if code >= OFFSET}
        self.seats: list[tuple[Match, Any, History, History, dict[Any, Any]]] = []
        self.lines: dict[int, int | None] = {}
        if shared:
            # Without a collector, matches together never need less memory than one alone.
            gc.disable()

    def start(self, seeds: list[int | None]) -> None:
        """Run the program's top level for the next matches. One without a seed has failed."""
        for seed in seeds:
            now.match = match = Match(len(self.seats), seed or 0)
            strategy = self._sit_out if seed is None else self._define(match)
            self.seats.append((match, strategy, match.mine, match.theirs, {}))

    def _sit_out(self, *_: object) -> str:
        return self.game.actions[0]

    def _define(self, match: Match) -> Strategy | None:
        if not self.shared:
            random.seed(match.seed)
        builtins = SHARED_BUILTINS if self.shared else LONE_BUILTINS
        match.scope = {"__name__": MODULE_NAME, "__doc__": None, "__builtins__": builtins}
        try:
            exec(self.code, match.scope)
        except BaseException as error:
            match.report_error(error)
            return None
        strategy: Strategy | None = match.scope.get("strategy")
        line = self.lines[match.index] = _first_line(strategy)
        if not callable(strategy):
            match.report(f"the program must define a function {_SIGNATURE}")
            return None
        if not _takes_four_arguments(strategy):
            match.report(f"the function must take four arguments: {_SIGNATURE}", line)
            return None
        return strategy

    def play(self, played: str) -> str:
        """Take two marks for each match, the last turn's, and give one, the next move."""
        game, marks, my_names, their_names = self.game, self.marks, self.my_names, self.their_names
        # Every line here runs for every move, so it keeps to what the interpreter does fastest:
        # local names, small integers and list indexing.
        playing, idle, text = now, IDLE + OFFSET, str
        first, reuses_lists, references = FIRST + OFFSET, self.reuses_lists, sys.getrefcount
        unheld, checks_lists = UNHELD, self.checks_lists
        codes = iter(played.encode() if played.isascii() else map(ord, played))
        moves = []
        for (match, strategy, mine, theirs, memory), my_code, their_code in zip(
            self.seats, codes, codes, strict=False
        ):
            playing.match = match
            if my_code > first:
                turn = match.turn
                match.turn = turn + 1
                if checks_lists:
                    if references(mine.shown) != unheld or len(mine.shown) != turn:
                        mine.renew(turn)
                    if references(theirs.shown) != unheld or len(theirs.shown) != turn:
                        theirs.renew(turn)
                mine.shown.append(my_names[my_code])
                theirs.shown.append(their_names[their_code])
            elif my_code == idle or strategy is None:
                moves.append(IDLE_MARK if my_code == idle else FAILED_MARK)
                continue
            try:
                if reuses_lists:
                    move = strategy(mine.shown, theirs.shown, memory, game)
                else:
                    move = strategy(mine.shown.copy(), theirs.shown.copy(), memory, game)
            except BaseException as error:
                match.report_error(error)
                moves.append(FAILED_MARK)
                continue
            try:
                moves.append(marks[move] if type(move) is text else self._mark_of_member(move))
            except KeyError:
                moves.append(self._refuse(move))
        return "".join(moves)

    def _mark_of_member(self, move: object) -> str:
        """A member of an enum of strings is its string."""
        if issubclass(type(move), Enum) and issubclass(type(move), str):
            return self.marks[str.__str__(move)]
        return self._refuse(move)

    def _refuse(self, move: object) -> str:
        try:
            shown = repr(move)[:_VALUE_SHOWN]
        except BaseException:
            shown = "a value"
        if type(move) not in (str, int, float, bool, type(None)):
            shown += f" (of type {type(move).__name__})"
        cause = f"returned {shown}, which is {not_one_of(self.game.actions)}"
        now.match.report(cause, self.lines[now.match.index])
        return FAILED_MARK
