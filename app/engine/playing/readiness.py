"""What a process does before it plays, and how it tells whether another plays as it does."""

import multiprocessing
import os
import signal

from filelock import FileLock

from app.engine import sandbox
from app.engine.kernels import CACHE_FOLDER, Kernel
from app.engine.planning import ENGINE_VERSION
from app.engine.playing import loop

ENGINE = str(ENGINE_VERSION)
"""Equal in two processes when they play alike."""
MOST_COMPILERS = 4


def _kernels() -> list[Kernel]:
    """In the same order in every process, and the slowest to compile first."""
    return sorted(Kernel.every, key=lambda each: (each is not loop.advance, each.name))


def _compile(task: int) -> None:
    if task < 0:
        sandbox.warm_up()
    else:
        _kernels()[task].load()


def warm_up() -> None:
    """Load every kernel and the sandbox from the cache, which the first start fills."""
    CACHE_FOLDER.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(CACHE_FOLDER / "lock"):
        if not (filled := CACHE_FOLDER / "filled").exists():
            # Other processes use every core, and take the compilers' memory with them.
            processes = min(os.cpu_count() or 1, MOST_COMPILERS)
            ignore_interrupts = signal.signal, (signal.SIGINT, signal.SIG_IGN)
            with multiprocessing.get_context("spawn").Pool(processes, *ignore_interrupts) as pool:
                pool.map(_compile, range(-1, len(Kernel.every)), chunksize=1)
            filled.touch()
    sandbox.warm_up()
    for kernel in Kernel.every:
        kernel.load()
