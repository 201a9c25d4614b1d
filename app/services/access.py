"""Who is calling, and what they may change."""

import hashlib
import hmac
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import select

from app.errors import ForbiddenError, UnauthorizedError
from app.storage.database import Database
from app.storage.tables import keys

Role = Literal["admin", "organiser", "entrant"]


@dataclass(frozen=True)
class Caller:
    id: str
    name: str
    role: Role

    def controls(self, owner_id: str) -> bool:
        return self.role == "admin" or self.id == owner_id

    def must_control(self, owner_id: str, thing: str) -> None:
        if not self.controls(owner_id):
            raise ForbiddenError(f"only its owner or an admin may change {thing}")


ADMIN = Caller("admin", "admin", "admin")


def digest(secret: str) -> str:
    """A key is long and random, so a fast hash protects it as well as a slow one would."""
    return hashlib.sha256(secret.encode()).hexdigest()


def identify(database: Database, admin_key: str, key: str) -> Caller:
    if hmac.compare_digest(digest(key), digest(admin_key)):
        return ADMIN
    query = select(keys.c.id, keys.c.name, keys.c.role).filter_by(
        digest=digest(key), revoked_at=None
    )
    with database.read() as connection:
        row = connection.execute(query).first()
    if row is None:
        raise UnauthorizedError("the key is unknown, or has been revoked")
    return Caller(*row)
