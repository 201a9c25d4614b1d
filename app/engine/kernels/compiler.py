"""Compiles kernels with numba."""

import ctypes
import threading
from collections.abc import Callable
from contextvars import copy_context
from typing import Any, ClassVar, TypeVar, cast, get_type_hints

import numba
from numba.core.ccallback import CFunc

from app.engine.kernels.caching import StoredKernel
from app.engine.kernels.lowering import inlines_into_wrapper, numba_type
from app.engine.kernels.state import State
from app.engine.kernels.structs import Block

F = TypeVar("F", bound=Callable[..., Any])

# Kernels never allocate, so they need no reference counts.
OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True}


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
        compiled: Any = CFunc(self.function, (tuple(arguments), result), locals={}, options=OPTIONS)
        compiled._cache = StoredKernel(self.name)
        compiled.compile()
        return compiled

    def load(self) -> int:
        """Its address, which is good for the life of the process: it is compiled only once."""
        with self._compiling:
            if self._compiled is None:
                self._compiled = copy_context().run(self._compile)
        return int(self._compiled.address)

    def __call__(self, block: Block, is_brief: bool = False) -> int:
        """Run a kernel of one struct on its block.

        The GIL is released unless it is brief, since getting it back can take a millisecond.
        """
        return int((_BRIEF if is_brief else _LONG)(self.load())(block.ctypes.data))


_LONG = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)
_BRIEF = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)
