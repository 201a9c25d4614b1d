from fastapi import Response

from app.analysis.exact.best_response import BestResponse
from app.analysis.exact.chains import LongRun
from app.api.costly import json_response
from app.api.dependencies import Db, Reader
from app.api.routing import Router
from app.schemas.analyses import BestResponseQuestion, LongRunQuestion
from app.services import analyses

router = Router(prefix="/analyses", tags=["analyses"])


@router.post("/long-run", response_model=LongRun)
def analyse_long_run(database: Db, viewer: Reader, question: LongRunQuestion) -> Response:
    """What two automata earn per turn in the limit. It stores nothing, and needs no key."""
    return json_response(analyses.long_run(database, viewer, question))


@router.post("/best-response", response_model=BestResponse)
def analyse_best_response(database: Db, viewer: Reader, question: BestResponseQuestion) -> Response:
    """The most that can be expected against an automaton. It stores nothing, and needs no key."""
    return json_response(analyses.best_response(database, viewer, question))
