"""The API, the pages and a worker, in one process."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.concurrency import run_in_threadpool
from fastapi_offline import FastAPIOffline
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from app import __version__, api, limits
from app.api import health, problems
from app.api.body_limit import AnnouncedSizeLimit
from app.engine.readiness import warm_up
from app.settings import Settings
from app.storage.database import Database
from app.storage.migrate import migrate
from app.worker.worker import Worker


def create_app(settings: Settings) -> FastAPI:
    database = Database(settings.url())
    migrate(database)
    worker = Worker(database, settings.workers) if settings.workers else None

    def only_warm_up() -> None:
        warm_up()
        app.state.ready.set()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        if worker:
            worker.start()
        else:
            threading.Thread(target=only_warm_up, daemon=True).start()
        yield
        if worker:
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
    app.state.ready = worker.ready if worker else threading.Event()
    problems.install(app)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=limits.BODY_BYTES.most)
    app.add_middleware(AnnouncedSizeLimit)
    app.include_router(api.router)
    app.include_router(api.open_router)
    app.include_router(health.router)
    return app
