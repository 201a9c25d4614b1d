from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from app.api.slow_work import FILES
from app.schemas.imports import (
    CsvOptions,
    ImportedCosts,
    ImportedGame,
    ImportedNetwork,
    ImportedStrategy,
)
from app.services.definitions import files

router = APIRouter(prefix="/imports", tags=["imports"])

Node = Annotated[str, Query(max_length=200, description="A node's number.")]
A_FILE = {
    "requestBody": {
        "required": True,
        "description": "The file's own bytes, under any content type. No key is needed.",
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


@router.post("/nfg", response_model=ImportedGame, openapi_extra=A_FILE)
async def import_nfg(request: Request) -> Response:
    """A two-player game from Gambit, in the payoff or the outcome form."""
    return await FILES.answer(files.from_nfg, await request.body())


@router.post("/tntp", response_model=ImportedNetwork, openapi_extra=A_FILE)
async def import_tntp(request: Request, source: Node, target: Node) -> Response:
    """A road network, as a `shortest_path` game."""
    return await FILES.answer(files.from_tntp, await request.body(), source, target)


@router.post("/csv", response_model=ImportedCosts, openapi_extra=A_FILE)
async def import_csv(request: Request, options: Annotated[CsvOptions, Query()]) -> Response:
    """A table of costs, with a row for each turn and a column for each expert."""
    return await FILES.answer(files.from_csv, await request.body(), options)


@router.post("/axelrod", response_model=ImportedStrategy, openapi_extra=A_FILE)
async def import_axelrod(request: Request) -> Response:
    """The arguments, in JSON, of Axelrod-Python's FSMPlayer, MemoryOnePlayer or LookerUp."""
    return await FILES.answer(files.from_axelrod, await request.body())
