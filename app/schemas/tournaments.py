"""A tournament, as it is asked for and as it stands."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from app import limits
from app.engine.definitions import Reference
from app.engine.planning import Conditions, FailureAction, NamePair, Seed
from app.fields import Answer, Name
from app.schemas.common import GameReference, ShownConditions, example

Status = Literal["queued", "running", "finished", "failed", "cancelled"]
Roster = Annotated[list[Reference], Field(min_length=1, max_length=limits.ENTRANTS.most)]

_SEA = {"kind": "sea", "experts": ["always-cooperate", "always-defect"]}


class NewTournament(Conditions):
    model_config = example(
        game="prisoners-dilemma",
        players=["tit-for-tat", "grudger", {"name": "SEA", "definition": _SEA}],
        turns=200,
        repetitions=10,
        seed=1,
    )

    name: Name | None = None
    game: GameReference
    players: Roster
    opponents: Roster | None = None
    """Every player meets every opponent, from the row seat, in place of a round robin."""
    edges: Annotated[list[NamePair], Field(min_length=1)] | None = None
    """Only these pairs of players meet."""
    failure_action: FailureAction = None
    regret: bool = True
    """False skips the extra matches that policy regret needs."""
    seed: Seed | None = None
    """Left out, it is drawn and reported."""
    public: bool = False
    """Whether it is listed for everyone, and all of it readable. If not, whoever has its id reads
    the scores and moves alone."""


class _Heading(Answer):
    name: str | None
    game: str
    """Its name, or the kind of one that was given inline."""
    game_kind: str
    player_count: int
    opponent_count: int | None


class Summary(ShownConditions, _Heading):
    seed: int | None
    """Null unless it is yours or public."""


class Progress(Answer):
    """In turns."""

    done: int
    total: int


class Tournament(Summary):
    id: str
    status: Status
    error: str | None
    progress: Progress
    owner: str | None
    """Null unless it is yours or public."""
    public: bool
    created_at: datetime
    finished_at: datetime | None

    @property
    def has_ended(self) -> bool:
        return self.status not in ("queued", "running")
