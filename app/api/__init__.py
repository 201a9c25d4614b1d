"""The JSON routes: thin, with one file per resource."""

from fastapi import APIRouter, Depends

from app.api import (
    analyses,
    contests,
    definitions,
    entries,
    exports,
    imports,
    insight,
    keys,
    leaderboards,
    results,
    tournaments,
)
from app.api.dependencies import reader
from app.api.problems import RESPONSES

router = APIRouter(prefix="/v1", dependencies=[Depends(reader)], responses=RESPONSES)
router.include_router(definitions.games)
router.include_router(definitions.strategies)
for _resource in (tournaments, results, insight, exports, analyses, imports):
    router.include_router(_resource.router)
for _resource in (keys, contests, entries, leaderboards):
    router.include_router(_resource.router)

# Open even on a private server, since it is how a newcomer gets a key.
open_router = APIRouter(prefix="/v1", responses=RESPONSES)
open_router.include_router(contests.joining)
