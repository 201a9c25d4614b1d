"""How one process shares its processors and its memory."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module
from types import SimpleNamespace

import pytest

from app.pacing import GoneError, Holding, Task, budget, pause, unpaced
from app.pacing.memory import Budget, Holder
from app.pacing.processors import Processors, Runner


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    fake = SimpleNamespace(monotonic=lambda: clock.now)
    monkeypatch.setattr(import_module("app.pacing.processors"), "time", fake)
    return clock


def shares(clock, processors, runners, slices):
    had = dict.fromkeys((runner.owner for runner in runners), 0)
    running = []
    for _ in range(slices):
        for runner in runners:
            processors.ask(runner, 0.02 * (runner in running))
        running = [runner for runner in runners if processors.ask(runner)]
        for runner in running:
            had[runner.owner] += 1
        clock.now += 0.02
    return had


def test_owners_get_equal_time_however_many_tasks_they_have(clock):
    runners = [Runner("many") for _ in range(3)] + [Runner("one")]
    shares(clock, processors := Processors(1), runners, 3000)
    assert shares(clock, processors, runners, 200) == pytest.approx(
        {"many": 100, "one": 100}, abs=5
    )


def test_a_newcomer_goes_before_those_who_have_been_busy(clock):
    processors, busy = Processors(2), [Runner(f"busy {n}") for n in range(10)]
    shares(clock, processors, busy, 500)
    assert shares(clock, processors, [*busy, Runner("new")], 25)["new"] == 25


def test_an_owner_alone_has_every_core(clock):
    assert shares(clock, Processors(4), [Runner("alone") for _ in range(9)], 10) == {"alone": 50}


def test_only_compiled_work_goes_on_beside_a_newcomer(clock):
    processors, busy = Processors(3), [Runner("python"), Runner("kernels", needs_gil=False)]
    shares(clock, processors, busy, 500)
    had = shares(clock, processors, [*busy, Runner("new")], 25)
    assert had == {"python": 0, "kernels": 25, "new": 25}


def test_a_task_that_is_blocked_gives_way_to_the_one_that_it_waits_for(clock):
    processors, paused, blocked = Processors(1), Runner("paused"), Runner("blocked")
    shares(clock, processors, [paused], 50)
    assert (processors.ask(blocked), processors.ask(paused)) == (True, False)
    clock.now += 2
    assert processors.ask(paused)


def test_the_budget_is_never_passed_and_is_all_given_back():
    chance, memory = random.Random(1), Budget(1000)
    holders = [Holder(chance.choice("abc")) for _ in range(12)]
    for _ in range(20_000):
        size = chance.choice([0, chance.randrange(50), chance.randrange(501)])
        memory.resize(chance.choice(holders), size, may_borrow=chance.random() < 0.5)
        assert memory.held == sum(holder.size for holder in holders) <= 1000
    assert all(memory.resize(holder, 0) for holder in holders)
    assert memory.held == 0


def test_one_owner_leaves_room_for_small_requests_of_its_own_and_of_others():
    memory = Budget(1000)
    granted = [memory.resize(Holder("greedy"), 30, may_borrow=False) for _ in range(40)]
    assert 0 < 30 * sum(granted) <= 250
    assert memory.resize(Holder("other"), 80, may_borrow=False)
    assert memory.resize(Holder("third"), 2, may_borrow=False)


def test_uploads_are_held_to_a_quarter_of_what_others_leave():
    memory, uploads = Budget(1000), [Holder("sender") for _ in range(10)]
    granted = [memory.is_within_share(each, 30) and memory.resize(each, 30) for each in uploads]
    assert sum(granted) == 4


def test_those_who_hold_some_and_need_more_get_it_in_turn():
    memory, holders = Budget(1000), [Holder(name) for name in "abc"]
    assert all(memory.resize(holder, 50) for holder in holders)
    while holders:
        assert [memory.resize(holder, 400) for holder in holders] == [True] + [False] * len(
            holders[1:]
        )
        memory.resize(holders.pop(0), 0)


def test_a_task_that_waits_for_memory_stops_when_it_is_not_wanted():
    first, second, is_waiting = Task("a"), Task("b"), threading.Event()

    def wait():
        with second.running(), Holding(1000):
            is_waiting.set()
            Holding(budget.most)

    with closing(first), first.running(), Holding(budget.most), ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(wait)
        is_waiting.wait()
        second.gone.set()
        assert isinstance(waiting.exception(), GoneError)
    assert budget.held == 0


def test_a_transaction_is_never_paused():
    task = Task("a")
    with task.running():
        task.gone.set()
        task.slice_ends = 0
        with unpaced():
            pause()
        with pytest.raises(GoneError):
            pause()
