"""The process's one copy of the compiled interpreter. wasmtime is imported on first use."""

import threading
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from app.engine.sandbox.instance import Runtime

_loading = threading.Lock()


@cache
def _load() -> "Runtime":
    from app.engine.sandbox.instance import Runtime

    return Runtime()


def runtime() -> "Runtime":
    with _loading:
        return _load()


def warm_up() -> None:
    """Load the interpreter from the cache, or build it if this is the first time."""
    runtime()
