"""Trades a key for the cookie with which pages are read. Writes still need the key itself."""

from fastapi import APIRouter, Request, Response

from app.api.dependencies import Writer
from app.services import passes
from app.web.rendering import Search, Visit

router = APIRouter()

COOKIE_SECONDS = 180 * 24 * 3600


@router.get("/sign-in")
def sign_in_page(request: Request, contest: Search = "") -> Response:
    return Visit(request, None).page("sign_in", problem=None, contest_name=contest)


@router.post("/session", status_code=204)
def sign_in(request: Request, response: Response, caller: Writer) -> None:
    key = request.headers["authorization"].partition(" ")[2].strip()
    response.set_cookie(
        passes.COOKIE,
        passes.issue(request.app.state.admin_key, caller, key),
        COOKIE_SECONDS,
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="strict",
    )


@router.delete("/session", status_code=204)
def sign_out(response: Response) -> None:
    response.delete_cookie(passes.COOKIE)
