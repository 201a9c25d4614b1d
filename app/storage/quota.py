"""Holds what a key stores, in definitions and tournaments, to its quota."""

from sqlalchemy import Connection, func, select, update

from app.errors import ForbiddenError, UnauthorizedError
from app.storage.tables import chunks, definitions, documents, keys, scores, tournaments


def stored_bytes(connection: Connection, owner_id: str) -> int:
    """A contest's matches are nobody's."""
    own = select(tournaments.c.id).filter_by(owner_id=owner_id, contest_id=None)
    sums = [
        select(func.sum(func.length(table.c.content))).where(table.c.tournament_id.in_(own))
        for table in (documents, scores, chunks)
    ]
    texts = func.length(definitions.c.definition) + func.length(definitions.c.description)
    texts += func.coalesce(func.length(definitions.c.game), 0)
    sums.append(select(func.sum(texts)).where(definitions.c.owner_id == owner_id))
    return sum(int(connection.scalar(query) or 0) for query in sums)


def charge(connection: Connection, owner_id: str, quota: int | None, size: int) -> None:
    """For what this transaction has just stored. It locks the owner."""
    if quota is None:
        return
    key = update(keys).filter_by(id=owner_id)
    counted = key.values(stored_bytes=keys.c.stored_bytes + size)
    at_most, revoked_at = connection.execute(
        counted.returning(keys.c.stored_bytes, keys.c.revoked_at)
    ).one()
    if revoked_at:
        raise UnauthorizedError("the key has been revoked")
    # Counting is slow, so it waits until the running total says that there may be too much.
    if at_most is None or at_most > quota:
        if (stored := stored_bytes(connection, owner_id)) > quota:
            raise ForbiddenError(
                f"the key would store {stored:,} bytes, past its quota of {quota:,}: ask for less, "
                "or delete some of its tournaments, games or strategies"
            )
        connection.execute(key.values(stored_bytes=stored))
