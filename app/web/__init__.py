"""The pages. They read through the same services as the API, and their scripts write through it."""

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles


def install(app: FastAPI) -> None:
    app.mount("/static", StaticFiles(packages=[(__name__, "static")]), "static")
