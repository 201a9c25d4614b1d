"""The pages. They read through the same services as the API, and their scripts write through it."""

import mimetypes

from fastapi import APIRouter, Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from app.api.dependencies import reader
from app.web import (
    catalogue,
    contests,
    errors,
    front,
    insight,
    matches,
    rendering,
    signing_in,
    submitting,
    tournaments,
)

# Windows takes these from its registry, where other programs may have left `text/plain`. A browser
# would then run no script.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def install(app: FastAPI) -> None:
    """After the API's error handlers, whose answers it turns into pages."""
    router = APIRouter(dependencies=[Depends(reader)])
    for module in (front, tournaments, insight, matches, contests, submitting, catalogue):
        router.include_router(module.router)
    for routes in (router, signing_in.router):
        app.include_router(routes, include_in_schema=False)
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount(rendering.STATIC, StaticFiles(packages=[(__name__, "static")]), "static")
    errors.install(app)
    rendering.compile_templates()
