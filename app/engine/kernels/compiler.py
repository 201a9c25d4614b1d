"""Compiles kernels with numba, and caches the machine code outside the package."""

import ctypes
import hashlib
import os
import sys
import threading
from collections.abc import Callable
from contextvars import copy_context
from pathlib import Path
from typing import Any, ClassVar, TypeVar, cast, get_type_hints

import numba
import platformdirs

from app.engine.kernels.lowering import inlines_into_wrapper, numba_type
from app.engine.kernels.state import State
from app.engine.kernels.structs import Block

F = TypeVar("F", bound=Callable[..., Any])

# Kernels never allocate, so they need no reference counts.
OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True}


def _cache_folder() -> Path:
    # numba does not notice a change to a callee in another file, so any change gets a new folder.
    digest = hashlib.sha256(
        f"{sys.version} {numba.__version__} {numba.config.BOUNDSCHECK}".encode()
    )
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(f"{path} {path.stat().st_mtime}".encode() + path.read_bytes())
    root = os.environ.get("ARENA_CACHE_DIR") or platformdirs.user_cache_dir("expert-arena")
    return Path(root, "kernels", digest.hexdigest()[:16])


CACHE_FOLDER = _cache_folder()


def inlined(function: F) -> F:
    """A function that kernels call. It becomes part of each of them."""
    compile_ = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, **OPTIONS)
    return cast(F, compile_(function))


class Kernel:
    """A function of structs and integers that is compiled alone and called by its address."""

    every: ClassVar[list["Kernel"]] = []

    def __init__(self, function: Callable[..., int]) -> None:
        self.function, self.name = function, f"{function.__module__}.{function.__name__}"
        self._compiled: Any = None
        self._compiling = threading.Lock()
        self.every.append(self)

    def _compile(self) -> Any:
        hints = list(get_type_hints(self.function).values())
        *arguments, result = map(numba_type, hints)
        inlines_into_wrapper.set(issubclass(hints[0], State))
        CACHE_FOLDER.mkdir(mode=0o700, parents=True, exist_ok=True)
        numba.config.CACHE_DIR = str(CACHE_FOLDER)
        return numba.cfunc(result(*arguments), cache=True, **OPTIONS)(self.function)

    def load(self) -> int:
        """Its address, which is good for the life of the process: it is compiled only once."""
        with self._compiling:
            if self._compiled is None:
                self._compiled = copy_context().run(self._compile)
        return int(self._compiled.address)

    def __call__(self, block: Block) -> int:
        """Run a kernel of one struct on its block. ctypes releases the GIL meanwhile."""
        return int(_OF_ONE_STRUCT(self.load())(block.ctypes.data))


_OF_ONE_STRUCT = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)
