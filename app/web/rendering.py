"""Turns templates into pages, and into the parts that a page loads afterwards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import quote, urlencode

from fastapi import Depends, Query, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import BaseModel

from app import __version__
from app.api.costly import json_response
from app.api.dependencies import Reader
from app.api.proxies import root_of
from app.catalogue.names import fold
from app.engine.planning import Conditions
from app.schemas.common import STORABLE
from app.services.people.access import Caller
from app.web import charts, wording

T = TypeVar("T")

STATIC = f"/static/{__version__}"
ROWS = 50

Search = Annotated[str, Query(max_length=200), STORABLE]


def _address(*steps: object, **query: object) -> str:
    path = "".join(f"/{quote(str(step), safe='')}" for step in steps)
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {"charts": charts, "zip": zip}
_templates.globals["conditions_of_play"] = Conditions.described()
_templates.filters |= wording.FILTERS


def compile_templates() -> None:
    """So that no visitor waits for it."""
    for name in _templates.list_templates():
        _templates.get_template(name)


@dataclass(frozen=True)
class Sheet(Generic[T]):
    """One page of a list. `total` is None where it is not known."""

    rows: Sequence[T]
    start: int
    size: int
    has_more: bool
    total: int | None = None

    @classmethod
    def fetched(cls, rows: Sequence[T], start: int, size: int = ROWS) -> "Sheet[T]":
        """From a fetch of one row more than it holds."""
        return cls(rows[:size], start, size, len(rows) > size)

    @classmethod
    def cut(cls, rows: Sequence[T], start: int, size: int = ROWS) -> "Sheet[T]":
        return cls(rows[start : start + size], start, size, start + size < len(rows), len(rows))


def matching(rows: Sequence[T], text: str, words: Callable[[T], str]) -> Sequence[T]:
    wanted = fold(text)
    return [row for row in rows if wanted in fold(words(row))] if wanted else rows


class Part(BaseModel):
    html: str


@dataclass(frozen=True)
class Visit:
    request: Request
    viewer: Caller | None

    @property
    def root(self) -> str:
        return root_of(self.request.scope)

    @property
    def static(self) -> str:
        return self.root + STATIC

    @property
    def _steps(self) -> list[str]:
        return str(self.request.scope["path"]).removeprefix(self.root).split("/")[1:]

    @property
    def section(self) -> str:
        return self._steps[0] if self._steps else ""

    def url(self, *steps: object, **query: object) -> str:
        return self.root + _address(*steps, **query)

    def here(self, **changes: object) -> str:
        """This address with other parameters."""
        return self.url(*self._steps, **{**self.request.query_params, **changes})

    def sign_in_and_return(self, **query: object) -> str:
        return self.url("sign-in", **query, next=self.here().removeprefix(self.root))

    def _render(self, template: str, values: dict[str, Any]) -> str:
        return _templates.get_template(f"{template}.html").render(values, visit=self)

    def page(self, template: str, **values: Any) -> Response:
        return HTMLResponse(self._render(template, values))

    def part(self, template: str, **values: Any) -> Response:
        """A section that is loaded after its page."""
        return json_response(Part(html=self._render(f"parts/{template}", values)))


async def _visit(request: Request, viewer: Reader) -> Visit:
    request.state.visit = visit = Visit(request, viewer)
    return visit


Visiting = Annotated[Visit, Depends(_visit)]
