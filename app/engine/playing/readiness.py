"""What a process does before it plays, and how it tells whether another plays as it does."""

import logging
import multiprocessing
import os
import signal
import threading
from contextlib import suppress
from functools import cache
from multiprocessing.sharedctypes import Synchronized

from app.engine import sandbox
from app.engine.kernels import CACHE, Kernel
from app.engine.planning import ENGINE_VERSION
from app.engine.playing import loop
from app.errors import UnavailableError

log = logging.getLogger(__name__)

ENGINE = str(ENGINE_VERSION)
"""Equal in two processes when they play alike."""
MOST_COMPILERS = 4

_warming = threading.Lock()


def is_compiled() -> bool:
    return all(CACHE.read(kernel.name) for kernel in Kernel.every)


def _compile_in_turn(next_task: "Synchronized[int]") -> None:
    """It keeps quiet, since its parent compiles what is left undone and meets the same fault."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.disable()
    # In the same order in every process, and the slowest first.
    kernels = sorted(Kernel.every, key=lambda each: (each is not loop.advance, each.name))
    tasks = [sandbox.warm_up, *(kernel.load for kernel in kernels)]
    while True:
        with next_task.get_lock():
            task, next_task.value = next_task.value, next_task.value + 1
        if task >= len(tasks):
            return
        with suppress(Exception):
            tasks[task]()


def _compile_apart() -> None:
    """Other processes use every core, and take the compilers' memory with them."""
    # Not a `Pool`, which waits for ever for the task of a process that was killed.
    context = multiprocessing.get_context("spawn")
    next_task = context.Value("i", 0)
    compilers = [
        context.Process(target=_compile_in_turn, args=[next_task], daemon=True)
        for _ in range(min(os.cpu_count() or 1, MOST_COMPILERS))
    ]
    for compiler in compilers:
        compiler.start()
    for compiler in compilers:
        # On Windows, Ctrl-C is noticed only between waits.
        while compiler.is_alive():
            compiler.join(0.2)


def _load_everything() -> None:
    if not is_compiled():
        # Where no process can be started, this one compiles it all.
        with CACHE.filling() as can_write, suppress(OSError):
            if can_write and not is_compiled():
                _compile_apart()
    for kernel in Kernel.every:
        kernel.load()
    # It has logged why, and refuses each program.
    with suppress(UnavailableError):
        sandbox.warm_up()


@cache
def _fault_in_loading() -> str | None:
    try:
        _load_everything()
    except Exception as error:
        log.exception("the engine could not be compiled")
        return str(error).partition("\n")[0] or type(error).__name__
    return None


def warm_up() -> None:
    """Load every kernel and the sandbox from the cache, which the first start fills.

    A process tries once. Without its kernels, every call raises `UnavailableError`.
    """
    with _warming:
        if fault := _fault_in_loading():
            raise UnavailableError(f"the engine could not be compiled: {fault}")
