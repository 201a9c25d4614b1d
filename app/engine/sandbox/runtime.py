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


@cache
def fingerprint() -> str:
    """Equal on two workers if their sandboxes play alike: the same sources and the same tools."""
    from app.engine.sandbox.build import source_digest

    return source_digest()
