"""What a browser's cookie holds: proof of a key, from which the key cannot be recovered.

Browsers send a cookie to every port of its host, so it must not be the key itself.
"""

import hmac

from sqlalchemy import select

from app.services.people.access import ADMIN, Caller, digest
from app.storage.database import Database
from app.storage.tables import keys

COOKIE = "arena_pass"


def _pass(admin_key: str, key_id: str, key_digest: str) -> str:
    return f"{key_id}.{hmac.digest(admin_key.encode(), key_digest.encode(), 'sha256').hex()}"


def issue(admin_key: str, caller: Caller, key: str) -> str:
    return _pass(admin_key, caller.id, digest(key))


def holder(database: Database, admin_key: str, shown: str) -> Caller | None:
    """None once its key has been revoked or rotated."""
    key_id = shown.partition(".")[0]
    caller, key_digest = ADMIN, digest(admin_key)
    if key_id != ADMIN.id and key_id.isprintable():
        query = select(keys.c.name, keys.c.role, keys.c.digest)
        with database.read() as connection:
            row = connection.execute(query.filter_by(id=key_id, revoked_at=None)).first()
        if row is None:
            return None
        caller, key_digest = Caller(key_id, row.name, row.role), row.digest
    expected = _pass(admin_key, caller.id, key_digest)
    return caller if hmac.compare_digest(digest(shown), digest(expected)) else None
