"""Finds the games and strategies that a request gives by name."""

from pydantic import TypeAdapter

from app.catalogue.games import GAMES
from app.engine.blueprint import Strategy
from app.engine.games import GameDefinition
from app.engine.games.game import Game
from app.engine.kinds import Named
from app.engine.learners.learner import Learner
from app.engine.resolve import Resolver
from app.engine.role import Role
from app.engine.strategies.python import Python, try_out
from app.errors import InvalidError, at
from app.services import definitions
from app.storage.database import Database

_GAME: TypeAdapter[GameDefinition] = TypeAdapter(GameDefinition)


def game(database: Database, reference: str | GameDefinition) -> tuple[str, GameDefinition]:
    """A game's name, or its kind if it is inline, and its definition."""
    if isinstance(reference, Game):
        return reference.kind, reference
    with database.read() as connection:
        found = definitions.find(connection, "game", reference)
        if found is None:
            hint = definitions.hint(connection, "game", reference)
            raise InvalidError(f"there is no game {reference!r}{hint}", "game")
    return found.name, _GAME.validate_python(found.definition)


def resolver(database: Database, *pending: Named) -> Resolver:
    """`pending` are about to be stored, and stand in for what has their names now."""

    def find(name: str) -> Named | None:
        with database.read() as connection:
            found = definitions.find(connection, "strategy", name)
        for named in pending:
            if named.name in (name, found and found.name):
                return named
        if found is None:
            return None
        return Named.model_validate({"name": found.name, "definition": found.definition})

    def hint(name: str) -> str:
        with database.read() as connection:
            return definitions.hint(connection, "strategy", name)

    return Resolver(find, hint)


def check_strategy(
    database: Database, named: Named, meant_for: str | GameDefinition | None
) -> None:
    """Refuse a strategy that is about to be stored, if it could not play."""
    strategy = resolver(database, named).entrant(named.name).definition
    roles = None if meant_for is None else game(database, meant_for)[1].roles(turns=200)
    with at("definition"):
        if roles:
            _fit_any(strategy, list(roles))
        else:
            _check_alone(strategy)


def _check_alone(strategy: Strategy) -> None:
    strategy.check_alone()
    if isinstance(strategy, Python):
        try:
            _fit_any(strategy, [each.definition.roles(turns=200)[0] for each in GAMES.values()])
        except InvalidError as error:
            error.cause += " (if it is not for a built-in game, give its own as `game`)"
            raise
    for index, expert in enumerate(strategy.experts or () if isinstance(strategy, Learner) else ()):
        assert isinstance(expert, Named)
        with at("experts", index, "definition"):
            _check_alone(expert.definition)


def _fit_any(strategy: Strategy, roles: list[Role]) -> None:
    refusals = []
    for role in roles:
        try:
            for _, source in strategy.build(role).programs:
                try_out(source, role)
        except InvalidError as error:
            refusals.append(error)
        else:
            return
    raise refusals[0]
