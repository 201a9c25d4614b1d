"""How often a key, or an address without one, may call."""

import math
import time
from dataclasses import dataclass

from cachetools import TTLCache
from fastapi import HTTPException

from app import limits
from app.services.people.access import Caller

MINUTE = 60


@dataclass
class _Minute:
    ends: float
    requests: int = 0


# Only the event loop uses it. The `limits` library would start a thread there for most requests.
_minutes: TTLCache[tuple[limits.Limit, str], _Minute] = TTLCache(100_000, MINUTE)


def count(method: str, caller: Caller | None, address: str) -> None:
    if caller and caller.role == "admin":
        return
    if method not in ("GET", "HEAD"):
        limit = limits.WRITES_A_MINUTE
    else:
        limit = limits.READS_A_MINUTE if caller else limits.KEYLESS_READS_A_MINUTE
    key, now = (limit, caller.id if caller else address), time.monotonic()
    if (minute := _minutes.get(key)) is None:
        minute = _minutes[key] = _Minute(now + MINUTE)
    minute.requests += 1
    if minute.requests > limit.most:
        wait = max(math.ceil(minute.ends - now), 1)
        raise HTTPException(429, f"this would pass {limit}", {"Retry-After": str(wait)})
