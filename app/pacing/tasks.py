"""One piece of costly work: a batch, or the answer to a request."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Self

from app.pacing.memory import Holder, budget
from app.pacing.processors import Runner, processors

SLICE_SECONDS = 0.02
# How soon a task that waits notices that it is not wanted, or that those ahead of it are blocked.
WAKE_SECONDS = 0.25
MEMORY_POLL_SECONDS = 0.02

_current: ContextVar["Task | None"] = ContextVar("task", default=None)


class GoneError(BaseException):
    """Nobody wants the result any more. Like a cancellation, it passes `except Exception`."""


class Task:
    def __init__(self, owner: str, gone: threading.Event | None = None, weight: float = 1) -> None:
        self.owner, self.gone = owner, gone or threading.Event()
        self.memory = Holder(owner)
        self.runner = Runner(owner, weight)
        self.slice_ends = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        """In one thread at a time."""
        token = _current.set(self)
        try:
            self.give_way()
            yield
        finally:
            processors.leave(self.runner)
            _current.reset(token)
            if self.gone.is_set():
                self.close()

    def close(self) -> None:
        """Gives back all that it holds."""
        budget.resize(self.memory, 0)

    def give_way(self) -> None:
        while not self.gone.is_set():
            if processors.ask(self.runner):
                self.slice_ends = time.monotonic() + SLICE_SECONDS
                return
            self.runner.may_run.wait(WAKE_SECONDS)
        raise GoneError

    def hold(self, size: int) -> None:
        """Waits until there is room."""
        while not budget.resize(self.memory, size):
            processors.leave(self.runner)
            self.slice_ends = 0.0
            if self.gone.wait(MEMORY_POLL_SECONDS):
                raise GoneError


def pause() -> None:
    """Lets others run if they have had less. It raises `GoneError` if the task is not wanted."""
    task = _current.get()
    if task and time.monotonic() > task.slice_ends:
        task.give_way()


@contextmanager
def unpaced() -> Iterator[None]:
    """For work that others may be waiting on, such as a transaction."""
    token = _current.set(None)
    try:
        yield
    finally:
        _current.reset(token)


class Holding:
    """Bytes that the current task is about to use, on top of what it holds."""

    def __init__(self, size: float = 0) -> None:
        self._task, self.size = _current.get(), 0
        self.resize(size)

    def resize(self, size: float) -> None:
        if self._task:
            self._task.hold(max(self._task.memory.size - self.size + int(size), 0))
        self.size, has_grown = int(size), size > self.size
        if has_grown:
            pause()

    def grow_at_once(self, size: int) -> bool:
        """Says whether it could."""
        memory = self._task and self._task.memory
        if memory and not budget.resize(memory, memory.size - self.size + size, may_borrow=False):
            return False
        self.size = size
        return True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.resize(0)


def easy_bytes() -> int:
    """How much more the current task can hold without waiting for other owners."""
    task = _current.get()
    return budget.share_of(task.owner) - task.memory.size if task else budget.most // 4
