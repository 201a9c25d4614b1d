"""The API, the pages and a worker, in one process."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

from fastapi import FastAPI
from fastapi.concurrency import run_in_threadpool
from fastapi_offline import FastAPIOffline

from app import __version__, api, web
from app.api import health, metrics, problems
from app.api.guards import BodyLimit, StreamLimit
from app.api.observing import Observing
from app.api.openapi import without_tuples
from app.settings import Settings
from app.storage.database import Database
from app.storage.migrate import migrate
from app.worker.worker import Worker


def create_app(settings: Settings) -> FastAPI:
    database = Database(settings.url())
    migrate(database)
    worker = Worker(database, settings.workers)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        worker.start()
        yield
        await run_in_threadpool(worker.stop)
        database.close()

    app = FastAPIOffline(
        title="Expert Arena",
        summary="Tournaments between experts algorithms and repeated-game strategies.",
        version=__version__,
        lifespan=lifespan,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.state.settings, app.state.database = settings, database
    app.state.admin_key = settings.ensure_admin_key()
    app.state.ready = worker.ready
    problems.install(app)
    for middleware in (BodyLimit, StreamLimit, Observing):
        app.add_middleware(middleware)
    app.include_router(api.router)
    app.include_router(api.open_router)
    app.include_router(health.router)
    app.include_router(metrics.router)
    web.install(app)
    document = app.openapi
    app.openapi = cache(lambda: without_tuples(document()))  # type: ignore[method-assign]
    return app
