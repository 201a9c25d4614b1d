"""What stands for the admin key in a link that a file may keep. It is of no use for long."""

import hmac
import re

SECONDS = 3600


def _ticket(admin_key: str, ends: int) -> str:
    proof = hmac.digest(admin_key.encode(), f"ticket {ends}".encode(), "sha256")
    return f"ticket_{ends}_{proof[:16].hex()}"


def issue(admin_key: str, now: float) -> str:
    return _ticket(admin_key, int(now) + SECONDS)


def is_good(admin_key: str, shown: str, now: float) -> bool:
    parts = re.fullmatch(r"ticket_([0-9]{1,12})_[0-9a-f]+", shown)
    if parts is None or int(parts[1]) < now:
        return False
    return hmac.compare_digest(shown, _ticket(admin_key, int(parts[1])))
