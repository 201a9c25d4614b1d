"""Keeps each kernel's machine code, by the engine's content and the processor.

numba's own cache misses a change to a callee in another file, is named by the sources' paths, must
be writable, and runs whatever a damaged file holds.
"""

import hashlib
import pickle
import sys
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from llvmlite import binding
from numba.core.caching import NullCache
from numba.core.codegen import get_host_cpu_features
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from app import limits
from app.code_cache import CodeCache


def _digest() -> str:
    config = numba.config
    tools = sys.version, numba.__version__, llvmlite.__version__, np.__version__, config.BOUNDSCHECK
    processor = (
        binding.get_process_triple(),
        binding.get_host_cpu_name() if config.CPU_NAME is None else config.CPU_NAME,
        get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES,
    )
    digest = hashlib.sha256(f"{tools} {processor}".encode())
    for path in [*sorted(Path(__file__).parents[1].rglob("*.py")), Path(limits.__file__)]:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


CACHE = CodeCache("kernels", _digest())


class StoredKernel(NullCache):  # type: ignore[misc]
    """Takes the place of numba's cache for one kernel."""

    def __init__(self, name: str) -> None:
        self._name = name

    def load_overload(self, _signature: Any, context: Any) -> Any:
        if (stored := CACHE.read(self._name)) is None:
            return None
        context.refresh()
        return CompileResult._rebuild(context, *pickle.loads(stored))

    def save_overload(self, _signature: Any, compiled: Any) -> None:
        # Such code holds addresses that are good only in this process.
        if not compiled.library.has_dynamic_globals:
            CACHE.write(self._name, dumps(compiled._reduce()))
