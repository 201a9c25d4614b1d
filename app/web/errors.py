"""An error at a page's address is a page."""

from collections.abc import Callable
from functools import partial

from fastapi import FastAPI, Request, Response
from pydantic_core import from_json

from app.api import problems
from app.web.rendering import Visit

Handler = Callable[[Request, Exception], Response]

PAGES = {"", "tournaments", "contests", "strategies", "kinds", "games", "sign-in"}


def _is_page(visit: Visit) -> bool:
    from_a_browser = "text/html" in visit.request.headers.get("accept", "")
    return visit.section in PAGES or (from_a_browser and visit.section != "v1")


def _as_page(handler: Handler, request: Request, error: Exception) -> Response:
    refusal = handler(request, error)
    visit = getattr(request.state, "visit", None) or Visit(request, None)
    if not _is_page(visit):
        return refusal
    template = "sign_in" if refusal.status_code == 401 else "error"
    contest = request.path_params.get("name", "") if visit.section == "contests" else ""
    page = visit.page(template, problem=from_json(bytes(refusal.body)), contest_name=contest)
    page.status_code = refusal.status_code
    page.headers.update({k: v for k, v in refusal.headers.items() if not k.startswith("content-")})
    return page


def install(app: FastAPI) -> None:
    for error, handler in list(app.exception_handlers.items()):
        if handler.__module__ == problems.__name__:
            app.exception_handler(error)(partial(_as_page, handler))  # type: ignore[arg-type]
