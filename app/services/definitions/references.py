"""Finds the games and strategies that a request gives by name."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import true

from app.catalogue.games import GAMES
from app.catalogue.names import fold
from app.engine.definitions import Strategy
from app.engine.games import Game, GameDefinition, SeatView
from app.engine.planning import Named, Names, Resolver
from app.engine.strategies.python import Python, try_out
from app.errors import InvalidError, at
from app.schemas.definitions import Stored
from app.services.definitions import built_ins, finding
from app.services.people.access import Caller
from app.storage.database import Database
from app.storage.tables import definitions

_GAME: TypeAdapter[GameDefinition] = TypeAdapter(GameDefinition)

Key = tuple[str | None, str]
"""A strategy's owner, or None if it is built in, and its name."""
Found = tuple[Named, Names]


def game(
    database: Database,
    viewer: Caller | None,
    reference: str | GameDefinition,
    owner_id: str | None = None,
) -> tuple[str, GameDefinition]:
    """A game's name, or its kind if it is inline, and its definition."""
    if isinstance(reference, Game):
        return reference.kind, reference
    with database.read() as connection, at("game"):
        found = finding.find(connection, viewer, "game", reference, owner_id)
        if found is None:
            raise InvalidError(finding.why_missing(connection, viewer, "game", reference))
    return found.name, _GAME.validate_python(found.definition)


class _ViewersNames:
    """What names stand for to one person now."""

    def __init__(self, database: Database, viewer: Caller | None) -> None:
        self.database, self.viewer = database, viewer
        self.keys: dict[str, Key | None] = {}
        self.loaded: dict[tuple[Key, datetime | None], Found | None] = {}

    def find(self, name: str) -> Found | None:
        if name not in self.keys:
            with self.database.read() as connection:
                found = finding.find(connection, self.viewer, "strategy", name)
            self.keys[name] = (found.owner_id, found.name) if found else None
        key = self.keys[name]
        return key and self.load(key)

    def why_missing(self, name: str) -> str:
        with self.database.read() as connection:
            return finding.why_missing(connection, self.viewer, "strategy", name)

    def load(self, key: Key, as_of: datetime | None = None) -> Found | None:
        if (key, as_of) not in self.loaded:
            self.loaded[key, as_of] = self._read(*key, as_of)
        return self.loaded[key, as_of]

    def _read(self, owner_id: str | None, name: str, as_of: datetime | None) -> Found | None:
        if owner_id is None:
            found = _built_in(name)
            return (as_named(found), _LearnersNames(self, found, {}, None)) if found else None
        by_then = definitions.c.created_at <= as_of if as_of else true()
        with self.database.read() as connection:
            stored = finding.exactly(connection, self.viewer, "strategy", owner_id, name, by_then)
            if stored is None:
                return None
            experts = finding.column_of(connection, stored, "experts") or {}
        return as_named(stored), _LearnersNames(self, stored, experts, as_of)


@dataclass
class _LearnersNames:
    """What its experts' names stood for when a learner was stored.

    Its owner's are in their latest versions. Another's stay as they were, with all that they hold.
    """

    viewers: _ViewersNames
    learner: Stored
    experts: dict[str, list[str]]
    as_of: datetime | None

    def find(self, name: str) -> Found | None:
        if name in self.experts:
            owner_id, own_name = self.experts[name]
            as_of = self.as_of if owner_id == self.learner.owner_id else self.learner.created_at
            return self.viewers.load((owner_id, own_name), as_of)
        built_in = _built_in(name)
        return self.viewers.load((None, built_in.name)) if built_in else None

    def why_missing(self, name: str) -> str:
        return f"the expert {name!r} has been deleted, or is private to its owner"


def _built_in(name: str) -> Stored | None:
    return built_ins.by_fold("strategy").get(fold(name))


def as_named(stored: Stored) -> Named:
    return Named.model_validate({"name": stored.name, "definition": stored.definition})


def resolver(database: Database, viewer: Caller | None) -> Resolver:
    return Resolver(_ViewersNames(database, viewer))


def check_strategy(
    database: Database, owner: Caller, named: Named, meant_for: GameDefinition | None
) -> dict[str, Key]:
    """Refuse a strategy that is about to be stored, if it could not play.

    Gives the stored strategies that it means by its experts' names.
    """
    names = _ViewersNames(database, owner)
    # It stands in for its earlier version, so that a circle is noticed.
    names.loaded[(owner.id, named.name), None] = named, names
    strategy = Resolver(names).entrant(named).definition
    with at("definition"):
        if meant_for:
            _fit_any(strategy, list(meant_for.views(turns=200)))
        else:
            for place, each in strategy.walk():
                with at(*place):
                    _check_alone(each)
    return {name: key for name, key in names.keys.items() if key and key[0]}


def _check_alone(strategy: Strategy) -> None:
    strategy.check_alone()
    if isinstance(strategy, Python):
        try:
            _fit_any(strategy, [each.definition.views(turns=200)[0] for each in GAMES.values()])
        except InvalidError as error:
            error.cause += " (if it is not for a built-in game, give its own as `game`)"
            raise


def _fit_any(strategy: Strategy, views: list[SeatView]) -> None:
    refusals = []
    for view in views:
        try:
            for _, source in strategy.build(view).programs:
                try_out(source, view)
        except InvalidError as error:
            refusals.append(error)
        else:
            return
    raise refusals[0]


def made_for(database: Database, strategy: Stored) -> GameDefinition | None:
    """The game that its owner gave, as it was then."""
    if strategy.built_in:
        return GAMES[strategy.game].definition if strategy.game else None
    with database.read() as connection:
        fields = finding.column_of(connection, strategy, "game")
    return fields and _GAME.validate_python(fields)
