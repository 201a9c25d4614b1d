"""Compiles a source inside the sandbox, once for all its matches."""

import hashlib
import json
import threading
from contextlib import closing
from typing import Any

from cachetools import LRUCache, cached

from app.engine.sandbox import budgets
from app.engine.sandbox.guest.protocol import CAUSE_LENGTH, TOO_COMPLEX
from app.engine.sandbox.records import Failure, OutOfMemoryError, TrapError, storable
from app.engine.sandbox.runtime import runtime
from app.pacing import MIB, Holding, pause

KEPT_BYTES = 32 * MIB


def _digest(source: str) -> bytes:
    return hashlib.sha256(source.encode(errors="surrogatepass")).digest()


@cached(LRUCache(KEPT_BYTES, lambda compiled: len(repr(compiled))), _digest, threading.Lock())
def compile_source(source: str) -> dict[str, Any] | Failure:
    """The bytecode and the findings of `guest.screening`. None of the program is run."""
    # Python ignores a byte-order mark in a file, and a client may have sent the file as it is.
    source = source.removeprefix("\ufeff")
    for allowance in budgets.COMPILING_ALLOWANCES:
        try:
            compiled: dict[str, Any] = _compile_within(source, allowance)
            break
        except TrapError as trap:
            if not isinstance(trap, OutOfMemoryError):
                return Failure(0, TOO_COMPLEX, None)
    else:
        return Failure(0, TOO_COMPLEX, None)
    if "cause" in compiled:
        return Failure(0, storable(compiled["cause"], CAUSE_LENGTH), compiled["line"])
    return compiled


def _compile_within(source: str, allowance: int) -> Any:
    pause()
    with (
        Holding(allowance + budgets.INSTANCE_OVERHEAD),
        closing(runtime(deep=True).instantiate(allowance)) as instance,
    ):
        return json.loads(instance.command(budgets.STEPS_TO_PREPARE, "compile", source))


def may_draw(source: str) -> bool:
    """False only if the program's moves cannot depend on its seed."""
    compiled = compile_source(source)
    return isinstance(compiled, Failure) or bool(compiled["may_draw"])
