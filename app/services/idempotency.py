"""Recognises a request that is sent again with the same `Idempotency-Key`."""

from typing import Any, NamedTuple

from pydantic import BaseModel
from sqlalchemy import Connection, Table, select

from app.errors import InvalidError
from app.services.people.access import digest


class Mark(NamedTuple):
    """The two columns that are stored with what a request made."""

    idempotency_key: str | None = None
    request_digest: str | None = None

    @classmethod
    def of(cls, key: str | None, request: BaseModel) -> "Mark":
        return cls(key, digest(request.model_dump_json())) if key else cls()

    def earlier(self, connection: Connection, table: Table, **owner: str) -> Any:
        """The id of what the same request made before, or None."""
        if self.idempotency_key is None:
            return None
        query = select(table.c.id, table.c.request_digest).filter_by(**owner)
        row = connection.execute(query.filter_by(idempotency_key=self.idempotency_key)).first()
        if row and row.request_digest != self.request_digest:
            raise InvalidError("it was used before, for a different request", "Idempotency-Key")
        return row and row.id
