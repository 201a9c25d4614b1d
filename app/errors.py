"""Refusals that users are meant to read. Each carries the HTTP status that it is sent with."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class ArenaError(Exception):
    """A cause, the place in the input that it concerns, and extra members for the answer."""

    status = 400

    def __init__(self, cause: str, *place: str | int, **extra: Any) -> None:
        super().__init__(cause)
        self.cause = cause
        self.place = place
        self.extra = extra

    @property
    def field(self) -> str:
        """The place as a path, such as `players[2].definition.start`."""
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.place)
        return "".join(steps).removeprefix(".")

    def __str__(self) -> str:
        return f"{self.field}: {self.cause}" if self.place else self.cause


class UnauthorizedError(ArenaError):
    status = 401


class ForbiddenError(ArenaError):
    status = 403


class NotFoundError(ArenaError):
    status = 404


class ConflictError(ArenaError):
    status = 409


class TooLargeError(ArenaError):
    status = 413


class InvalidError(ArenaError, ValueError):
    """Also a `ValueError`, so that pydantic adds its own part of the place."""

    status = 422


class TooManyError(ArenaError):
    status = 429


class UnavailableError(ArenaError):
    status = 503


@contextmanager
def at(*place: str | int) -> Iterator[None]:
    """Say where in the input the refusals raised inside this block belong."""
    try:
        yield
    except ArenaError as error:
        error.place = (*place, *error.place)
        raise
