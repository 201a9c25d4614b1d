"""Why a server or a worker cannot start, in words that give away no password."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy
from alembic.util import CommandError as MigrationError
from pydantic import ValidationError
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from app.cli.exits import Code, CommandError
from app.settings import Settings


def _checked_settings() -> Settings:
    try:
        settings = Settings()
    except ValidationError as invalid:
        causes = (f"ARENA_{str(e['loc'][0]).upper()}: {e['msg']}" for e in invalid.errors())
        raise CommandError("; ".join(causes), Code.USAGE) from None
    if cause := _fault_in(settings.url()):
        examples = "postgresql://USER:PASSWORD@HOST/DATABASE or sqlite:///FILE"
        raise CommandError(f"ARENA_DATABASE_URL: {cause}; write {examples}", Code.USAGE)
    return settings


def _fault_in(text: str) -> str | None:
    try:
        url = sqlalchemy.make_url(text)
    except (ArgumentError, ValueError):
        return "this is not a URL"
    if url.get_backend_name() == "sqlite":
        is_file = url.database not in (None, "", ":memory:") and not url.host
        return None if is_file and url.drivername == "sqlite" else "SQLite needs a plain file"
    if url.get_backend_name() not in ("postgres", "postgresql"):
        return f"{url.get_backend_name()} is not supported"
    # The rest of such a password is read as the host, which an error would then quote.
    return "an @ in a password is written %40" if "@" in f"{url.host}{url.database}" else None


@contextmanager
def starting() -> Iterator[Settings]:
    settings = _checked_settings()
    try:
        yield settings
    except (SQLAlchemyError, MigrationError) as error:
        url = sqlalchemy.make_url(settings.url())
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        place = url.set(query={}).render_as_string(hide_password=True)
        raise CommandError(f"cannot use the database {place}: {cause}", Code.UNAVAILABLE) from None
