"""Compiles the solvers' inner loops when an analysis first needs them, and not at a start."""

from collections.abc import Callable
from functools import cache
from typing import ParamSpec, TypeVar, cast

import numba

from app.engine.kernels import CACHE_FOLDER

P = ParamSpec("P")
R = TypeVar("R")


def compiled(function: Callable[P, R]) -> Callable[P, R]:
    """It runs without the GIL. What it calls must be in its own file, or the cache goes stale."""

    @cache
    def load() -> Callable[P, R]:
        CACHE_FOLDER.mkdir(mode=0o700, parents=True, exist_ok=True)
        numba.config.CACHE_DIR = str(CACHE_FOLDER)
        compile_ = numba.njit(cache=True, nogil=True, error_model="numpy")
        return cast(Callable[P, R], compile_(function))

    return lambda *arguments, **options: load()(*arguments, **options)
