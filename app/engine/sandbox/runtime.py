"""The process's compiled interpreter, for each size of stack. wasmtime is imported on first use."""

import threading
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from app.engine.sandbox.instance import Runtime

_loading = threading.Lock()


@cache
def _load(deep: bool) -> "Runtime":
    from app.engine.sandbox.instance import Runtime

    return Runtime(deep)


def runtime(deep: bool = False) -> "Runtime":
    with _loading:
        return _load(deep)


def warm_up() -> None:
    """Load the interpreter from the cache, or build it if this is the first time."""
    runtime()
    runtime(deep=True)
