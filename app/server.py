"""The API, the pages and a worker, in one process."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

from fastapi import FastAPI
from fastapi.concurrency import run_in_threadpool
from fastapi_offline import FastAPIOffline

from app import __version__, api, web
from app.api import cors, health, metrics, problems, proxies
from app.api.exchanges import Exchanges
from app.api.observing import Observing
from app.api.openapi import portable
from app.settings import Settings
from app.storage.database import Database
from app.storage.migrate import migrate
from app.web import api_docs
from app.web.signing_in import SignedOut
from app.worker.worker import Worker


def _is_behind_proxy(settings: Settings) -> bool:
    """A port published on loopback is closed to other machines. A list of proxies overrules it."""
    host = settings.published_at.rpartition(":")[0]
    return proxies.is_loopback(host) and not os.environ.get("FORWARDED_ALLOW_IPS")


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
        docs_url=None,
        redoc_url=None,
        static_url=api_docs.FILES,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.settings, app.state.database = settings, database
    app.state.admin_key = settings.ensure_admin_key()
    app.state.ready = worker.ready
    problems.install(app)
    # From the innermost to the outermost.
    for middleware in (Exchanges, SignedOut, proxies.SubPath):
        app.add_middleware(middleware)
    cors.install(app, settings.cors_origins)
    app.add_middleware(Observing)
    app.add_middleware(proxies.Forwarded, behind_proxy=_is_behind_proxy(settings))
    app.include_router(api.router)
    app.include_router(api.open_router)
    app.include_router(health.router)
    app.include_router(metrics.router)
    app.include_router(api_docs.router, include_in_schema=False)
    web.install(app)
    document = app.openapi
    app.openapi = cache(lambda: portable(document()))  # type: ignore[method-assign]
    return app
