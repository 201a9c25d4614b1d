"""Lets scripts on other sites call with a key. A browser's cookie is never theirs to use."""

from collections.abc import Sequence

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

EXPOSED = (
    "Arena-Notes",
    "Content-Disposition",
    "Location",
    "Retry-After",
    "WWW-Authenticate",
    "X-Request-Id",
)


def install(app: FastAPI, origins: Sequence[str]) -> None:
    """After the guards, so that a script can read their refusals too."""
    if origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=EXPOSED,
        )
