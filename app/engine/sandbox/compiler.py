"""Compiles a source inside the sandbox, once for all its matches."""

import json
from functools import lru_cache
from typing import Any

from app.engine.sandbox import budgets
from app.engine.sandbox.guest.protocol import CAUSE_LENGTH, TOO_COMPLEX
from app.engine.sandbox.records import Failure, TrapError, storable
from app.engine.sandbox.runtime import runtime


@lru_cache(maxsize=8192)
def compile_source(source: str) -> dict[str, Any] | Failure:
    """The bytecode and the findings of `guest.screening`. None of the program is run."""
    # Python ignores a byte-order mark in a file, and a client may have sent the file as it is.
    source = source.removeprefix("\ufeff")
    instance = runtime(deep=True).instantiate(budgets.MEMORY_TO_COMPILE)
    try:
        compiled: dict[str, Any] = json.loads(
            instance.command(budgets.STEPS_TO_PREPARE, "compile", source)
        )
    except TrapError:
        return Failure(0, TOO_COMPLEX, None)
    finally:
        instance.close()
    if "cause" in compiled:
        return Failure(0, storable(compiled["cause"], CAUSE_LENGTH), compiled["line"])
    return compiled


def may_draw(source: str) -> bool:
    """False only if the program's moves cannot depend on its seed."""
    compiled = compile_source(source)
    return isinstance(compiled, Failure) or bool(compiled["may_draw"])
