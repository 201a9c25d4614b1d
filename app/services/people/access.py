"""Who is calling, and what is theirs."""

import hashlib
import hmac
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Table, select, true

from app.errors import ForbiddenError, UnauthorizedError
from app.schemas.keys import KeyRole
from app.storage.database import Database
from app.storage.tables import keys


@dataclass(frozen=True)
class Caller:
    id: str
    name: str
    role: KeyRole
    quota: int | None = None
    """The bytes that it may store."""

    def controls(self, owner_id: str) -> bool:
        return self.role == "admin" or self.id == owner_id

    def must_control(self, owner_id: str, thing: str) -> None:
        if not self.controls(owner_id):
            raise ForbiddenError(f"only its owner or an admin may change {thing}")

    def as_owner(self, owner_id: str) -> "Caller":
        """One who sees just what that owner has stored, and what is public."""
        return Caller(owner_id, self.name, "entrant")


ADMIN = Caller("admin", "admin", "admin")


def controls(viewer: Caller | None, owner_id: str) -> bool:
    return viewer is not None and viewer.controls(owner_id)


def listed_for(viewer: Caller | None, table: Table) -> ColumnElement[bool]:
    """The rows that are public or the viewer's own, or for an admin, all."""
    if viewer is None:
        return table.c.public
    return true() if viewer.role == "admin" else table.c.public | (table.c.owner_id == viewer.id)


def digest(secret: str) -> str:
    """A key is long and random, so a fast hash protects it as well as a slow one would."""
    return hashlib.sha256(secret.encode()).hexdigest()


def identify(database: Database, admin_key: str, key: str) -> Caller:
    if hmac.compare_digest(digest(key), digest(admin_key)):
        return ADMIN
    query = select(keys.c.id, keys.c.name, keys.c.role).filter_by(
        digest=digest(key), revoked_at=None
    )
    missing = UnauthorizedError("the key is unknown, or has been revoked")
    return Caller(*database.one(query, missing))
