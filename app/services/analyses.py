"""Exact answers about automata. Nothing is played or stored."""

from app.analysis.exact import best_response as induction
from app.analysis.exact import chains
from app.analysis.exact.best_response import BestResponse
from app.analysis.exact.budget import AUTOMATON_SIZE
from app.analysis.exact.chains import LongRun
from app.engine.games import Matrix, SeatView
from app.engine.planning import Named
from app.engine.strategies.machine import Machine
from app.engine.strategies.tabular import Tabular
from app.errors import InvalidError, at
from app.pacing import Holding, pause
from app.schemas.analyses import (
    BestResponseQuestion,
    LongRunQuestion,
    Question,
    must_be_an_automaton,
)
from app.services.definitions import references
from app.services.people.access import Caller
from app.storage.database import Database

BYTES_A_TRANSITION, MOST_BYTES = 400, 260_000_000


def long_run(database: Database, viewer: Caller | None, question: LongRunQuestion) -> LongRun:
    row, column = _views(database, viewer, question, None)
    player = _machine(database, viewer, question.player, row, "player")
    opponent = _machine(database, viewer, question.opponent, column, "opponent")
    with Holding(_bytes_for(player.moves.nnz * opponent.moves.nnz)):
        return chains.long_run(row.matrix(), player, opponent, question.noise)


def best_response(
    database: Database, viewer: Caller | None, question: BestResponseQuestion
) -> BestResponse:
    row, column = _views(database, viewer, question, question.turns)
    opponent = _machine(database, viewer, question.opponent, column, "opponent")
    with Holding(_bytes_for(opponent.moves.nnz * len(opponent.start))):
        return induction.best_response(row.matrix(), opponent, question.turns, question.noise)


def _bytes_for(transitions: int) -> int:
    return min(BYTES_A_TRANSITION * transitions, MOST_BYTES)


def _views(
    database: Database, viewer: Caller | None, question: Question, turns: int | None
) -> tuple[SeatView, SeatView]:
    game = references.game(database, viewer, question.game)[1]
    if not isinstance(game, Matrix):
        raise InvalidError(f"an analysis needs a matrix game, and this one is {game.kind}", "game")
    return game.views(question.noise, turns)


def _machine(
    database: Database, viewer: Caller | None, reference: str | Named, view: SeatView, field: str
) -> Machine:
    with at(field):
        named = references.resolver(database, viewer).entrant(reference)
        must_be_an_automaton(named.name, named.definition.kind)
        assert isinstance(named.definition, Tabular)
        with at("definition"):
            table = named.definition.state_table(named.definition.adapted(view))
            # Before the matrices are built, since they are what takes the memory.
            AUTOMATON_SIZE.check(len(table.play) * len(view.actions) * len(view.their_actions))
            pause()
            return table.machine(view)
