"""Answers that take real computing. Few are made at once, and the rest wait without a thread."""

from collections.abc import Callable
from typing import ParamSpec

from anyio import CapacityLimiter, to_thread
from fastapi import Response
from pydantic import BaseModel
from pydantic_core import to_json

P = ParamSpec("P")


class SlowWork:
    def __init__(self, at_once: int) -> None:
        self._limiter = CapacityLimiter(at_once)

    async def answer(
        self, make: Callable[P, BaseModel], *arguments: P.args, **keywords: P.kwargs
    ) -> Response:
        """The JSON is written in the thread too, since it can be large."""
        body = await to_thread.run_sync(
            lambda: to_json(make(*arguments, **keywords)), limiter=self._limiter
        )
        return Response(body, media_type="application/json")


ANALYSES, FILES = SlowWork(2), SlowWork(2)
# An exact analysis can take many seconds. One at a time leaves the other place to quick answers.
ONE_EXACT_ANALYSIS = CapacityLimiter(1)
