"""Compiles the solvers' inner loops when an analysis first needs them, and not at a start."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import NullCache

from app.engine.kernels.caching import StoredKernel

F = TypeVar("F", bound=Callable[..., Any])


class _StoredLoop(NullCache):  # type: ignore[misc]
    """Beside the engine's kernels, by its file's content and its arguments' types."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _stored(self, signature: object) -> StoredKernel:
        source = Path(inspect.getfile(self._function)).read_bytes()
        digest = hashlib.sha256(source + str(signature).encode()).hexdigest()[:16]
        return StoredKernel(f"{self._function.__name__}-{digest}")

    def load_overload(self, signature: object, context: Any) -> Any:
        return self._stored(signature).load_overload(signature, context)

    def save_overload(self, signature: object, code: Any) -> None:
        self._stored(signature).save_overload(signature, code)


def compiled(function: F) -> F:
    """It runs without the GIL. What it calls must be in its own file, or the cache goes stale."""
    loop = numba.njit(nogil=True, error_model="numpy")(function)
    loop._cache = _StoredLoop(function)
    return cast(F, loop)
