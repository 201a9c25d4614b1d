"""Which tasks may run: those whose owners have lately had the least time."""

import sys
import threading
import time
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import islice

from app.pacing.rush import rush

HALF_LIFE_SECONDS = 10
MOMENT_SECONDS, SHORT_SECONDS = 0.05, 0.6
# A task that has not asked for so long may be blocked on a paused one, so it keeps nobody waiting.
OVERDUE_SECONDS = 0.5
# How long a thread waits for the GIL, alone and among other owners. Python's own is 5 ms.
SWITCH_SECONDS = {False: 0.001, True: 0.0002}
_FORGOTTEN_SECONDS = 1e-3


@dataclass(eq=False)
class Runner:
    owner: str
    weight: float = 1
    """How many owners' shares its owner has."""
    needs_gil: bool = True
    may_run: threading.Event = field(default_factory=threading.Event)
    seconds: float = 0.0
    asked_at: float = 0.0

    def rank(self, owners_seconds: float) -> tuple[float, float]:
        """A task that may be nearly over counts for down to a quarter, so that short ones end."""
        age = self.seconds / (self.weight * SHORT_SECONDS)
        return owners_seconds * min(max(age, 0.25), 1), self.seconds


class Processors:
    """A newcomer starts at once, without waiting for the task that it displaces to pause."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.is_shared = False
        """Whether the tasks are of several owners."""
        self._lock = threading.Lock()
        self._runners: dict[Runner, None] = {}
        self._seconds: dict[str, float] = defaultdict(float)
        self._decayed_at = time.monotonic()

    def ask(self, runner: Runner, spent: float = 0.0) -> bool:
        """Whether it may run now. If not, its event is set when it may."""
        with self._lock:
            self._runners[runner], runner.asked_at = None, time.monotonic()
            self._choose(runner, spent)
            return runner.may_run.is_set()

    def leave(self, runner: Runner, spent: float = 0.0) -> None:
        with self._lock:
            self._runners.pop(runner, None)
            self._choose(runner, spent)

    def _decay(self, now: float) -> None:
        if (elapsed := now - self._decayed_at) > HALF_LIFE_SECONDS / 10:
            kept, self._decayed_at = 0.5 ** (elapsed / HALF_LIFE_SECONDS), now
            recent = (each for each in self._seconds.items() if each[1] > _FORGOTTEN_SECONDS)
            self._seconds = defaultdict(float, {owner: kept * had for owner, had in recent})
            for runner in self._runners:
                runner.seconds *= kept

    def _choose(self, charged: Runner, spent: float) -> None:
        now = time.monotonic()
        self._decay(now)
        seconds = self._seconds
        seconds[charged.owner] += spent / charged.weight
        charged.seconds += spent
        asking = (each for each in self._runners if now - each.asked_at < OVERDUE_SECONDS)
        ranked = sorted(asking, key=lambda each: each.rank(seconds[each.owner]))
        self.is_shared = any(each.owner != ranked[0].owner for each in ranked)
        sys.setswitchinterval(SWITCH_SECONDS[self.is_shared])
        chosen = self._chosen(ranked)
        for runner in ranked:
            if runner not in chosen:
                runner.may_run.clear()
            elif not runner.may_run.is_set():
                runner.may_run.set()

    def _chosen(self, ranked: list[Runner]) -> list[Runner]:
        """There is one more than there are cores, for while another waits on the database."""
        if not self.is_shared:
            return ranked[: self.count + 1]
        # Among several owners, a second task that needs the GIL would only slow every request.
        first = next((each for each in ranked if each.needs_gil), None)
        chosen = [each for each in ranked if each is first or not each.needs_gil][: self.count]
        # Requests and the database need a core too, which is taken from the heavier owner.
        if len(chosen) == self.count > 1 and rush.was_recent():
            chosen.pop()
        # The place that is over goes to one that has just begun, as most need only a moment.
        new = (each for each in ranked if each.seconds < MOMENT_SECONDS and each not in chosen)
        return [*chosen, *islice(new, 1)]


processors = Processors(1)
