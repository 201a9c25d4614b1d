"""What a process does before it plays, and how it tells whether another plays as it does."""

from concurrent.futures import ThreadPoolExecutor

from app.engine import play, sandbox
from app.engine.compiler import Kernel
from app.engine.schedule import Schedule
from app.engine.setup import ENGINE_VERSION

__all__ = ["engine_of", "play", "warm_up"]


def warm_up() -> None:
    """Load every kernel and the sandbox from the cache, or compile them into it."""
    with ThreadPoolExecutor() as pool:
        building = pool.submit(sandbox.warm_up)
        for kernel in Kernel.every:
            assert kernel.address
        building.result()


def engine_of(schedule: Schedule) -> str:
    """Equal in two processes when they would play this schedule alike."""
    has_programs = any(side.program_counts.any() for side in schedule.sides)
    return f"{ENGINE_VERSION}+{sandbox.fingerprint()}" if has_programs else str(ENGINE_VERSION)
