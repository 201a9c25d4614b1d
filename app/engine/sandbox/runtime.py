"""The process's compiled interpreter, for each size of stack. wasmtime is imported on first use."""

import logging
import threading
from typing import TYPE_CHECKING

from app.errors import UnavailableError

if TYPE_CHECKING:
    from app.engine.sandbox.instance import Runtime

log = logging.getLogger(__name__)

_loading = threading.Lock()
_runtimes: dict[bool, "Runtime"] = {}
_refusal: str | None = None


def _load(deep: bool) -> "Runtime":
    from app.engine.sandbox.instance import Runtime

    loaded = Runtime(deep)
    # A machine that cannot reserve an interpreter's address space shows it only now.
    loaded.instantiate(0).close()
    return loaded


def runtime(deep: bool = False) -> "Runtime":
    """If it cannot be had, this and every later call raise `UnavailableError` with the reason."""
    global _refusal
    with _loading:
        if deep not in _runtimes and _refusal is None:
            try:
                _runtimes[deep] = _load(deep)
            except Exception as error:
                reason = str(error).partition("\n")[0] or type(error).__name__
                _refusal = f"Python programs cannot be played here, as the sandbox failed: {reason}"
                log.exception(_refusal)
        if _refusal is not None:
            raise UnavailableError(_refusal)
        return _runtimes[deep]


def warm_up() -> None:
    """Load the interpreter from the cache, or build it if this is the first time."""
    runtime()
    runtime(deep=True)
