"""The JSON routes: thin, with one file per resource."""

from fastapi import APIRouter, Depends

from app.api import (
    analyses,
    contests,
    entries,
    exports,
    games,
    imports,
    insight,
    keys,
    leaderboards,
    results,
    strategies,
    tournaments,
)
from app.api.dependencies import reader
from app.api.problems import RESPONSES

router = APIRouter(prefix="/v1", dependencies=[Depends(reader)], responses=RESPONSES)
for _resource in (games, strategies, tournaments, results):
    router.include_router(_resource.router)
for _resource in (insight, exports, analyses, imports):
    router.include_router(_resource.router)
for _resource in (keys, contests, entries, leaderboards):
    router.include_router(_resource.router)

# Open even on a private server, since it is how a newcomer gets a key.
open_router = APIRouter(prefix="/v1", responses=RESPONSES)
open_router.include_router(contests.joining)
