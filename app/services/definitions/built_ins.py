"""The catalogue, in the shape of stored definitions."""

from functools import cache
from typing import Any, Literal

from pydantic import BaseModel

from app.catalogue.games import GAMES
from app.catalogue.names import fold
from app.catalogue.strategies import strategies
from app.schemas.definitions import Stored

Collection = Literal["game", "strategy"]

# Outside clients rely on these, so nothing stored may take their place.
FIXED_NAMES = {
    *GAMES,
    "always-cooperate",
    "always-defect",
    "tit-for-tat",
    "grudger",
    "alternator",
    "win-stay-lose-shift",
    "random",
}


def written(definition: BaseModel) -> dict[str, Any]:
    """A definition as its author wrote it."""
    kind = type(definition).model_fields["kind"].default
    return {"kind": kind} | definition.model_dump(mode="json", exclude_unset=True)


def _stored(definition: BaseModel, **about: Any) -> Stored:
    fields = written(definition)
    return Stored(kind=fields["kind"], definition=fields, built_in=True, **about)


@cache
def listed(collection: Collection) -> list[Stored]:
    if collection == "game":
        return [
            _stored(game.definition, name=name, description=game.description)
            for name, game in GAMES.items()
        ]
    return [
        _stored(strategy.definition, **strategy.model_dump(exclude={"definition"}))
        for strategy in strategies().values()
    ]


@cache
def by_fold(collection: Collection) -> dict[str, Stored]:
    return {fold(name): item for item in listed(collection) for name in (item.name, *item.aliases)}
