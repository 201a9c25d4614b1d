"""Stored and built-in games and strategies."""

from datetime import datetime
from typing import Any

from pydantic import Field

from app.engine.games import GameDefinition
from app.engine.planning import Definition
from app.fields import Answer, Model
from app.schemas.common import Description, GameReference, StoredName, example

_GAME = {
    "kind": "matrix",
    "actions": [["C", "D"], ["C", "D"]],
    "payoffs": [[[2, 2], [-1, 3]], [[3, -1], [0, 0]]],
}
_STRATEGY = {
    "kind": "automaton",
    "start": "calm",
    "states": {
        "calm": {"play": "C", "next": {"C": "calm", "D": "cross"}},
        "cross": {"play": {"C": 0.1, "D": 0.9}, "next": {"D,D": "cross", "*": "calm"}},
    },
}


class Version(Model):
    name: StoredName | None = None
    description: Description = ""
    """Left out of a new version, it stays as it was, and so do `public` and `game`."""
    public: bool = False
    """Whether anyone may read and use it. Only organisers and admins publish."""


class GameVersion(Version):
    model_config = example(definition=_GAME)

    definition: GameDefinition


class NewGame(GameVersion):
    model_config = example(name="donation", definition=_GAME)

    name: StoredName


class StrategyVersion(Version):
    model_config = example(definition=_STRATEGY)

    definition: Definition
    game: GameReference | None = None
    """The game that it is made for. It is checked against it now, and drawn in it."""


class NewStrategy(StrategyVersion):
    model_config = example(name="sulker", definition=_STRATEGY)

    name: StoredName


class Stored(Answer):
    name: str
    kind: str
    description: str
    definition: dict[str, Any] | None
    """In a list, null where it is long."""
    version: int = 1
    built_in: bool = False
    public: bool = True
    owner: str | None = None
    owner_id: str | None = None
    created_at: datetime | None = None
    aliases: list[str] = Field(default_factory=list)
    citation: str | None = None
    family: str | None = None
    game: str | None = None
    """The game that a strategy was made for, if it was given by name."""
