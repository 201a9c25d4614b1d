"""One piece of costly work: a batch, or the answer to a request."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Self

from app.pacing.memory import Holder, budget
from app.pacing.processors import Runner, processors
from app.pacing.rush import rush

SLICE_SECONDS = 0.02
# How soon a task that waits notices that it is not wanted, or that those ahead of it are blocked.
WAKE_SECONDS = 0.2
MEMORY_POLL_SECONDS = 0.02

_current: ContextVar["Task | None"] = ContextVar("task", default=None)


class GoneError(BaseException):
    """Nobody wants the result any more. Like a cancellation, it passes `except Exception`."""


class Task:
    def __init__(self, owner: str, gone: threading.Event | None = None, weight: float = 1) -> None:
        self.owner, self.gone = owner, gone or threading.Event()
        self.memory = Holder(owner)
        self.runner = Runner(owner, weight)
        self.slice_ends = self._next_pass = 0.0
        self._began: tuple[float, float] | None = None
        """Its slice, by its thread's processor time and by the clock."""

    @contextmanager
    def running(self) -> Iterator[None]:
        """In one thread at a time."""
        token = _current.set(self)
        try:
            self.give_way()
            yield
        finally:
            processors.leave(self.runner, self._end_slice())
            _current.reset(token)
            if self.gone.is_set():
                self.close()

    def close(self) -> None:
        """Gives back all that it holds."""
        budget.resize(self.memory, 0)

    def give_way(self) -> None:
        while not self.gone.is_set():
            if processors.ask(self.runner, self._end_slice()):
                self._began = time.thread_time(), time.monotonic()
                self.slice_ends = time.monotonic() + SLICE_SECONDS
                return
            self.runner.may_run.wait(WAKE_SECONDS)
        raise GoneError

    def let_requests_pass(self) -> None:
        """It keeps a quarter of its time, however many there are."""
        if (began := time.monotonic()) > self._next_pass:
            rush.is_over.wait(SLICE_SECONDS)
            ended = time.monotonic()
            self._next_pass = ended + (ended - began) / 3

    def _end_slice(self) -> float:
        """The seconds to charge. The clock counts a little, for work done in another thread."""
        began, self._began, self.slice_ends = self._began, None, 0.0
        return max(time.thread_time() - began[0], (time.monotonic() - began[1]) / 4) if began else 0

    def hold(self, size: int) -> None:
        """Waits until there is room."""
        while not budget.resize(self.memory, size):
            processors.leave(self.runner, self._end_slice())
            if self.gone.wait(MEMORY_POLL_SECONDS):
                raise GoneError


def pause(needs_gil: bool = True) -> None:
    """Lets others run if they have had less. It raises `GoneError` if the task is not wanted.

    `needs_gil` is false between long calls of compiled code.
    """
    task = _current.get()
    # A contest has a whole class waiting for it too.
    if task and needs_gil and rush.requests and task.runner.weight == 1:
        task.let_requests_pass()
    if task and time.monotonic() > task.slice_ends:
        task.runner.needs_gil = needs_gil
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
