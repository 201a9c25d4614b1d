"""Exact answers about automata. Nothing is played or stored."""

from app.analysis.exact import best_response as induction
from app.analysis.exact import chains
from app.analysis.exact.best_response import BestResponse
from app.analysis.exact.budget import AUTOMATON_SIZE
from app.analysis.exact.chains import LongRun
from app.engine.games import Matrix, SeatView
from app.engine.planning import KINDS, Named
from app.engine.strategies.machine import Machine
from app.engine.strategies.tabular import Tabular
from app.errors import InvalidError, at
from app.pacing import pause
from app.schemas.analyses import BestResponseQuestion, LongRunQuestion, Question
from app.services.definitions import references
from app.services.people.access import Caller
from app.storage.database import Database


def long_run(database: Database, viewer: Caller | None, question: LongRunQuestion) -> LongRun:
    row, column = _views(database, viewer, question, None)
    player = _machine(database, viewer, question.player, row, "player")
    opponent = _machine(database, viewer, question.opponent, column, "opponent")
    return chains.long_run(row.matrix(), player, opponent, question.noise)


def best_response(
    database: Database, viewer: Caller | None, question: BestResponseQuestion
) -> BestResponse:
    row, column = _views(database, viewer, question, question.turns)
    opponent = _machine(database, viewer, question.opponent, column, "opponent")
    return induction.best_response(row.matrix(), opponent, question.turns, question.noise)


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
        if not isinstance(named.definition, Tabular):
            automata = sorted(name for name, kind in KINDS.items() if issubclass(kind, Tabular))
            raise InvalidError(
                f"{named.name!r} is of the kind {named.definition.kind!r}, which is no automaton: "
                "play it in a tournament instead. "
                f"The kinds that can be analysed are {', '.join(automata)}"
            )
        with at("definition"):
            table = named.definition.state_table(named.definition.adapted(view))
            # Before the matrices are built, since they are what takes the memory.
            AUTOMATON_SIZE.check(len(table.play) * len(view.actions) * len(view.their_actions))
            pause()
            return table.machine(view)
