"""The JSON routes: thin, with one file per resource."""

from fastapi import APIRouter, Depends

from app.api import games, results, strategies, tournaments
from app.api.dependencies import reader
from app.api.problems import RESPONSES

router = APIRouter(prefix="/v1", dependencies=[Depends(reader)], responses=RESPONSES)
for _resource in (games, strategies, tournaments, results):
    router.include_router(_resource.router)
