"""Lists come a page at a time."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, TypeVar
from urllib.parse import quote

from fastapi import Depends, Query, Request
from pydantic_core import to_json

from app import limits
from app.schemas.common import Page

T = TypeVar("T")

Limit = Annotated[int, Query(ge=1, le=1000)]
Start = Annotated[int, Query(ge=0, lt=2**31, description="How many to skip.")]


def link(request: Request, **parameters: object) -> str:
    # `request.url` has the path decoded, and a name in it may hold a space or a %.
    here = request.url.replace(path=quote(request.scope["path"]))
    return str(here.include_query_params(**parameters))


@dataclass(frozen=True)
class _Window:
    request: Request
    start: int
    limit: int

    @property
    def bounds(self) -> tuple[int, int]:
        """What to fetch: one item more than the page holds, which shows whether another follows."""
        return self.start, self.limit + 1

    def page(self, fetched: Iterable[T]) -> Page[T]:
        """It ends early if its items are large."""
        items: list[T] = []
        size = 0
        for item in fetched:
            size += len(to_json(item))
            if len(items) == self.limit or (items and size > limits.PAGE_BYTES.most):
                return Page(items=items, next=link(self.request, start=self.start + len(items)))
            items.append(item)
        return Page(items=items, next=None)


async def _window(request: Request, start: Start = 0, limit: Limit = 100) -> _Window:
    return _Window(request, start, limit)


Window = Annotated[_Window, Depends(_window)]
