from collections.abc import Callable
from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import BaseModel

from app.api import costly
from app.api.routing import Router
from app.formats.axelrod import read_axelrod
from app.formats.cost_csv import read_cost_csv
from app.formats.nfg import read_nfg
from app.formats.tntp import read_tntp
from app.pacing import Holding
from app.schemas.imports import (
    CsvOptions,
    ImportedCosts,
    ImportedGame,
    ImportedNetwork,
    ImportedStrategy,
)

router = Router(prefix="/imports", tags=["imports"])

Node = Annotated[str, Query(max_length=200, description="A node's number.")]
A_FILE = {
    "requestBody": {
        "required": True,
        "description": "The file's own bytes, under any content type. No key is needed.",
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}

# What reading a file takes in memory, for each of its bytes.
EXPANSION = 16


async def _answer(request: Request, read: Callable[[bytes], BaseModel]) -> Response:
    def answer(data: bytes) -> Response:
        with Holding(EXPANSION * len(data)):
            return costly.json_response(read(data))

    return await costly.run(answer, await request.body())


@router.post("/nfg", response_model=ImportedGame, openapi_extra=A_FILE)
async def import_nfg(request: Request) -> Response:
    """A two-player game from Gambit, in the payoff or the outcome form."""
    return await _answer(request, lambda data: ImportedGame(**read_nfg(data)))


@router.post("/tntp", response_model=ImportedNetwork, openapi_extra=A_FILE)
async def import_tntp(request: Request, source: Node, target: Node) -> Response:
    """A road network, as a `shortest_path` game."""

    def read(data: bytes) -> ImportedNetwork:
        network = ImportedNetwork(**read_tntp(data, source, target))
        network.game["lengths"] = network.costs
        return network

    return await _answer(request, read)


@router.post("/csv", response_model=ImportedCosts, openapi_extra=A_FILE)
async def import_csv(request: Request, options: Annotated[CsvOptions, Query()]) -> Response:
    """A table of costs, with a row for each turn and a column for each expert."""

    def read(data: bytes) -> ImportedCosts:
        table = read_cost_csv(data, **options.model_dump(exclude={"name"}))
        table["opponent"] = {"name": options.name, "definition": table["opponent"]}
        return ImportedCosts(**table)

    return await _answer(request, read)


@router.post("/axelrod", response_model=ImportedStrategy, openapi_extra=A_FILE)
async def import_axelrod(request: Request) -> Response:
    """The arguments, in JSON, of Axelrod-Python's FSMPlayer, MemoryOnePlayer or LookerUp."""
    data = await request.body()
    return await costly.run(lambda: costly.json_response(ImportedStrategy(**read_axelrod(data))))
