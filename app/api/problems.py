"""Every error leaves as RFC 9457 problem details."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from app.errors import ArenaError, InvalidError, UnavailableError
from app.schemas.common import FieldProblem, Problem
from app.storage.database import OUTAGES

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
MOST_ERRORS, LONGEST_TEXT = 20, 2000
HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "1"},
}
RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {
        "description": description,
        "content": {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
    }
    for status, description in (("4XX", "Refused"), (422, "Invalid"), (503, "Try again shortly"))
}


def _printable(text: str) -> str:
    """A refusal may quote its input, which can be vast or hold half a surrogate pair."""
    return text[:LONGEST_TEXT].encode(errors="backslashreplace").decode()


def respond(*errors: ArenaError, headers: Mapping[str, str] | None = None) -> Response:
    status = errors[0].status
    problem = Problem(
        title=HTTPStatus(status).phrase,
        status=status,
        detail="; ".join(_printable(str(error)) for error in errors),
        errors=[
            FieldProblem(field=_printable(error.field), cause=_printable(error.cause))
            for error in errors
            if error.place
        ],
        **errors[0].extra,
    )
    headers = {**HEADERS.get(status, {}), **(headers or {})}
    return Response(problem.model_dump_json(), status, headers, MEDIA_TYPE)


def _leads_into(given: Any, step: str | int) -> bool:
    if isinstance(given, dict):
        return step in given and step != given.get("kind")
    return isinstance(given, list) and isinstance(step, int)


def explain(error: Mapping[str, Any], place: list[str | int], given: Any) -> InvalidError:
    """One of pydantic's errors, without the steps in its place that only name a union's branch."""
    steps = []
    for position, step in enumerate(place):
        if _leads_into(given, step):
            given = given[step]
        elif error["type"] != "missing" or position < len(place) - 1:
            continue
        steps.append(step)
    raised = error.get("ctx", {}).get("error")
    if isinstance(raised, InvalidError):
        return InvalidError(raised.cause, *steps, *raised.place)
    return InvalidError(_cause(error), *steps)


def _cause(error: Mapping[str, Any]) -> str:
    """In the API's words, where pydantic's speak of its own workings."""
    given = error.get("input")
    match error["type"]:
        case "extra_forbidden":
            return "there is no such field"
        case "union_tag_not_found" if isinstance(given, dict) and "definition" in given:
            return 'give just the definition here, as {"kind": …}'
        case "union_tag_not_found":
            return 'a definition is an object with a "kind"'
        case "model_attributes_type":
            return "Input should be an object"
        case "union_tag_invalid":
            kind, kinds = error["ctx"]["tag"], error["ctx"]["expected_tags"]
            return f"there is no kind {kind[:200]!r}: the kinds are {kinds}"
    return str(error["msg"]).removeprefix("Value error, ")


def _invalid(_: Request, invalid: RequestValidationError) -> Response:
    errors = []
    for error in invalid.errors()[:MOST_ERRORS]:
        source, *place = error["loc"]
        if source != "body":
            errors.append(InvalidError(_cause(error), *place[:1]))
        elif error["type"] == "json_invalid":
            reason = f"{error['ctx']['error']} at character {place[0]}"
            errors.append(InvalidError(f"the body is not JSON: {reason}"))
        elif not place and not isinstance(invalid.body, dict):
            errors.append(InvalidError("send a JSON object, with Content-Type: application/json"))
        else:
            errors.append(explain(error, place, invalid.body))
    return respond(*errors)


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    error = ArenaError(cause)
    error.status = status
    return respond(error, headers=headers)


def _http(_: Request, error: HTTPException) -> Response:
    return refusal(error.status_code, error.detail, error.headers)


def _unavailable(_: Request, error: Exception) -> Response:
    log.warning("the database is unavailable: %s", getattr(error, "orig", error))
    return respond(UnavailableError("the database is unavailable: try again shortly"))


def install(app: FastAPI) -> None:
    app.exception_handler(ArenaError)(lambda _, error: respond(error))
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(HTTPException)(_http)
    for outage in OUTAGES:
        app.exception_handler(outage)(_unavailable)
    app.exception_handler(Exception)(lambda *_: refusal(500, "see the server's log"))
