"""How often a key, or an address without one, may call."""

import math
import time

from fastapi import HTTPException
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from app import limits
from app.services.people.access import Caller

_limiter = FixedWindowRateLimiter(MemoryStorage())


def count(method: str, caller: Caller | None, address: str) -> None:
    if caller and caller.role == "admin":
        return
    if method not in ("GET", "HEAD"):
        limit = limits.WRITES_A_MINUTE
    else:
        limit = limits.READS_A_MINUTE if caller else limits.KEYLESS_READS_A_MINUTE
    rate = RateLimitItemPerMinute(limit.most, namespace=limit.of)
    who = caller.id if caller else address
    if not _limiter.hit(rate, who):
        wait = math.ceil(_limiter.get_window_stats(rate, who).reset_time - time.time())
        raise HTTPException(429, f"this would pass {limit}", {"Retry-After": str(max(wait, 1))})
