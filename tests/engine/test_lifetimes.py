"""No kernel outlives what it points at, whatever order threads run in."""

import gc
import json
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from functools import cached_property
from pathlib import Path

import pytest

from app.engine.definitions.blueprint import Blueprint
from app.engine.kernels import structs
from app.engine.kernels.compiler import Kernel
from app.engine.planning.kinds import KINDS
from app.engine.planning.schedule import Schedule
from app.engine.planning.side import Side
from app.engine.planning.tiling import Tile
from app.engine.playing import play
from app.local import named
from tests.playing import schedule_of

# Only so that a broken test fails, and does not hang.
PATIENCE = 300


def without_locks(monkeypatch, *classes):
    """Python 3.11 locks a cached property while it is worked out. Later ones do not."""
    for member in (member for each in classes for member in vars(each).values()):
        if isinstance(member, cached_property):
            monkeypatch.setattr(member, "lock", nullcontext(), raising=False)


def totals(schedule):
    with closing(play.Play(schedule, Tile(range(2), range(2), range(1)))) as playing:
        list(playing.chunks())
        return playing.scores().totals.tolist()


@pytest.mark.parametrize("game", ["prisoners-dilemma", "matching-pennies"])
def test_a_slower_thread_does_not_free_the_pool_under_a_kernel(game, monkeypatch):
    players = ["random", named("learner", "hedge")]
    expected, schedule = totals(schedule_of(players, game=game)), schedule_of(players, game=game)
    without_locks(monkeypatch, Schedule, Side)
    begun, overtaken = threading.Event(), threading.Event()
    linked, advance = Blueprint.linked, play.advance

    def link_late(blueprint):
        if not begun.is_set():
            begun.set()
            assert overtaken.wait(PATIENCE)
        return linked(blueprint)

    def advance_after_the_slower_thread(run):
        pool = weakref.ref(schedule.pool[0])
        overtaken.set()
        slower.result(PATIENCE)
        gc.collect()
        assert pool() is not None, "the kernel is about to read memory that has been freed"
        assert pool() is not schedule.pool[0]
        return advance(run)

    monkeypatch.setattr(Blueprint, "linked", link_late)
    monkeypatch.setattr(play, "advance", advance_after_the_slower_thread)
    with ThreadPoolExecutor(1) as threads:
        slower = threads.submit(lambda: schedule.pool)
        assert begun.wait(PATIENCE)
        assert totals(schedule) == expected


def shared_arrays(struct):
    for name, field in structs.fields_of(type(struct)).items():
        if field.form == "shared":
            yield getattr(struct, name)
        elif field.form == "struct":
            yield from shared_arrays(getattr(struct, name))


@pytest.mark.parametrize("kind", KINDS)
def test_blocks_alone_keep_alive_every_array_that_they_point_at(kind, monkeypatch):
    pointed_at, place = [], structs._place

    def watched(part, *arguments):
        if isinstance(part, structs.Struct):
            pointed_at.extend(map(weakref.ref, shared_arrays(part)))
        return place(part, *arguments)

    monkeypatch.setattr(structs, "_place", watched)
    recorded = json.loads((Path(__file__).with_name("playthroughs") / f"{kind}.json").read_text())
    player, opponent = (
        given if isinstance(given := recorded[side], str) else named(side, **given)
        for side in ("player", "opponent")
    )
    schedule = schedule_of([named("outer", "sea", experts=[player])], [opponent], recorded["game"])
    blocks = [schedule.match_state.copy(), schedule.pool[0].copy()]
    del schedule
    gc.collect()
    assert all(array() is not None for array in pointed_at)
    blocks.clear()
    assert any(array() is None for array in pointed_at)


def test_threads_that_want_a_kernel_at_once_compile_it_once(monkeypatch):
    """A second compilation would free the machine code whose address the first gave out."""
    monkeypatch.setattr(Kernel, "every", [])
    without_locks(monkeypatch, Kernel)
    kernel, compiled, others = Kernel(play.advance.function), [], []
    arrived, lock = threading.Event(), threading.Lock()

    class WatchedLock:
        def __enter__(self):
            if lock.locked():
                arrived.set()
            lock.acquire()

        def __exit__(self, *_):
            lock.release()

    class Code:
        def __init__(self):
            compiled.append(self)
            self.address = len(compiled)
            if self.address == 1:
                others.append(threads.submit(kernel.load))
                assert arrived.wait(PATIENCE)
            arrived.set()

    monkeypatch.setattr(kernel, "_compiling", WatchedLock(), raising=False)
    monkeypatch.setattr(kernel, "_compile", Code)
    with ThreadPoolExecutor(1) as threads:
        assert [kernel.load(), others[0].result(PATIENCE)] == [1, 1]
    assert len(compiled) == 1
