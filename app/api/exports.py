from urllib.parse import quote

from fastapi import Response
from fastapi.responses import PlainTextResponse, StreamingResponse

from app.api.costly import json_response, stream
from app.api.definitions import Owner, Version
from app.api.dependencies import Db, Finished, PathText, Reader
from app.api.routing import Router
from app.formats.nfg import write_nfg
from app.reports import exports
from app.services import tournaments
from app.services.definitions import finding

router = Router(tags=["exports"])

# Given as a model, it would put a second copy of every kind in the OpenAPI document.
A_REQUEST = {
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/NewTournament"}}}
}


class Csv(StreamingResponse):
    media_type = "text/csv"


class JsonLines(StreamingResponse):
    media_type = "application/jsonl"


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}


@router.get("/tournaments/{id}/standings.csv", response_class=Csv)
def export_standings(stored: Finished) -> Response:
    return Csv(stream(exports.standings_csv(stored)), headers=_saved_as("standings.csv"))


@router.get("/tournaments/{id}/matches.csv", response_class=Csv)
def export_matches(stored: Finished) -> Response:
    return Csv(stream(exports.matches_csv(stored)), headers=_saved_as("matches.csv"))


@router.get("/tournaments/{id}/histories.jsonl", response_class=JsonLines)
def export_histories(stored: Finished) -> Response:
    """A line for each match, or for each 100,000 turns of a longer one."""
    return JsonLines(stream(exports.histories_jsonl(stored)), headers=_saved_as("histories.jsonl"))


@router.get("/tournaments/{id}/manifest", responses={200: A_REQUEST})
def export_manifest(database: Db, viewer: Reader, id: PathText) -> Response:
    """A body for `POST /v1/tournaments` that plays it again exactly, whatever its status."""
    return json_response(tournaments.manifest(database, viewer, id))


@router.get("/games/{name}/nfg", response_class=PlainTextResponse)
def export_nfg(
    database: Db, viewer: Reader, name: PathText, version: Version = None, owner: Owner = None
) -> Response:
    """A matrix game, for Gambit."""
    game = finding.get(database, viewer, "game", name, version, owner)
    text = write_nfg(game.definition or {}, game.name)
    return PlainTextResponse(text, headers=_saved_as(f"{name}.nfg"))
