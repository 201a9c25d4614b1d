"""Which tasks may run: those whose owners have lately had the least time."""

import threading
import time
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

HALF_LIFE_SECONDS = 10
# Python runs one thread at a time, so a task beside another slows it however many cores there are.
# An owner that has had twice what another has, and this much more, does not run Python beside it.
GRACE_SECONDS = 0.25
_FORGOTTEN_SECONDS = 1e-4


@dataclass(eq=False)
class Runner:
    owner: str
    weight: float = 1
    """How many owners' shares its owner has."""
    may_run: threading.Event = field(default_factory=threading.Event)
    is_running: bool = False
    """It runs on until its next pause, even once it may not."""
    is_compiled: bool = False
    """Whether it leaves Python to the others for nearly all its time."""


class Processors:
    """A newcomer starts at once, without waiting for the task that it displaces to pause.

    Time is charged by the clock, so a task that is blocked on a paused one soon gives way to it.
    """

    def __init__(self, count: int) -> None:
        self.count = count
        self._lock = threading.Lock()
        self._runners: dict[Runner, None] = {}
        self._seconds: dict[Hashable, float] = defaultdict(float)
        """Of each owner and each runner."""
        self._charged_at = time.monotonic()

    def ask(self, runner: Runner) -> bool:
        """Whether it may run now. If not, its event is set when it may."""
        with self._lock:
            self._charge()
            self._runners[runner] = None
            self._choose()
            runner.is_running = runner.may_run.is_set()
            return runner.is_running

    def leave(self, runner: Runner) -> None:
        with self._lock:
            self._charge()
            self._runners.pop(runner, None)
            runner.is_running = False
            self._choose()

    def _charge(self) -> None:
        now = time.monotonic()
        elapsed, self._charged_at = now - self._charged_at, now
        kept = 0.5 ** (elapsed / HALF_LIFE_SECONDS)
        recent = {who: kept * had for who, had in self._seconds.items() if had > _FORGOTTEN_SECONDS}
        self._seconds = defaultdict(float, recent)
        for runner in self._runners:
            if runner.is_running:
                self._seconds[runner.owner] += elapsed / runner.weight
                self._seconds[runner] += elapsed

    def _choose(self) -> None:
        seconds = self._seconds
        ranked = sorted(self._runners, key=lambda each: (seconds[each.owner], seconds[each]))
        least = next((seconds[each.owner] for each in ranked if not each.is_compiled), 0.0)
        free = self.count
        for runner in ranked:
            if free and (runner.is_compiled or seconds[runner.owner] <= 2 * least + GRACE_SECONDS):
                free -= 1
                runner.may_run.set()
            else:
                runner.may_run.clear()


processors = Processors(2)
