"""Keeps the real history safe from a program that may change the lists it is given."""

from collections.abc import Callable
from typing import Any

Strategy = Callable[[list[str], list[str], dict[Any, Any], Any], Any]

_CHANGERS = "append clear extend insert pop remove reverse sort"
_CHANGING_OPERATORS = "__delitem__ __iadd__ __imul__ __setitem__"


class _History(list[str]):
    """Notices changes, so that a long history is copied only after one."""

    __slots__ = ("_changed",)
    _changed: bool


def _noticing(change: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: _History, /, *arguments: Any, **options: Any) -> Any:
        self._changed = True
        return change(self, *arguments, **options)

    return method


for _name in f"{_CHANGERS} {_CHANGING_OPERATORS}".split():
    setattr(_History, _name, _noticing(getattr(list, _name)))
_History.__name__ = "list"  # As error messages should call it.


def protect(strategy: Strategy, copied_turns: int) -> Strategy:
    """Show `strategy` plain copies for `copied_turns`, and after that lists that notice changes."""
    my_view = their_view = _History()
    my_view._changed = True
    append = list.append

    def protected(mine: list[str], theirs: list[str], memory: dict[Any, Any], game: Any) -> Any:
        nonlocal my_view, their_view
        turn = len(mine)
        if turn < copied_turns:
            return strategy(mine.copy(), theirs.copy(), memory, game)
        intact = len(my_view) == len(their_view) == turn - 1
        if intact and not (my_view._changed or their_view._changed):
            append(my_view, mine[-1])
            append(their_view, theirs[-1])
        else:
            my_view, their_view = _History(mine), _History(theirs)
            my_view._changed = their_view._changed = False
        return strategy(my_view, their_view, memory, game)

    return protected
