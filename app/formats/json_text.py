"""JSON of a bounded size once it is parsed: `[],` takes 3 bytes, and 60 in memory."""

import json
from typing import Any, TypeVar

from app import limits
from app.errors import TooLargeError
from app.pacing import pause

T = TypeVar("T")

# With the model that is made of it.
BYTES_A_VALUE, BYTES_AN_ARRAY, BYTES_AN_OBJECT = 64, 200, 900


def bytes_once_parsed(data: bytes) -> int:
    """Roughly. It refuses what holds too much, by counting commas and brackets."""
    values, arrays, objects = map(data.count, (b",", b"[", b"{"))
    for limit, count in ((limits.BODY_CONTAINERS, arrays + objects), (limits.BODY_VALUES, values)):
        if count > limit.most:
            raise TooLargeError(f"the body is past {limit}")
    # Every strategy has a kind, and so has the game.
    limits.STRATEGIES.check(data.count(b'"kind"') - 1)
    parts = BYTES_A_VALUE * values + BYTES_AN_ARRAY * arrays + BYTES_AN_OBJECT * objects
    return 2 * len(data) + parts


def _after_a_pause(value: T) -> T:
    pause()
    return value


def parse(data: bytes | str) -> Any:
    """The parser keeps every other thread waiting, except while it is in one of these hooks."""
    return json.loads(
        data,
        object_hook=_after_a_pause,
        parse_float=lambda text: float(text),
        parse_int=lambda text: int(text),
    )
