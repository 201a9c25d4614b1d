"""A contest as it is stored, and who may see and do what in it."""

import math
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Literal

from pydantic_core import from_json
from sqlalchemy import ColumnElement, Connection, exists, select, update

from app.engine.games import Matrix
from app.engine.planning import Conditions, Named, Setup, WorkLimit
from app.errors import ConflictError, ForbiddenError, NotFoundError, UnauthorizedError
from app.schemas.contests import ContestStatus
from app.services.people import keys
from app.services.people.access import Caller, controls, listed_for
from app.storage import cache, tables
from app.storage.contest_tables import classmates, contests, entries
from app.storage.database import Database
from app.storage.tables import now


class Rules(Conditions):
    """How its matches are played. Only the failure action ever changes."""

    game_name: str
    game: Matrix
    failure_action: str | None
    house: list[str]
    """Their entries are numbered from 1, in this order."""

    def setup(self, players: list[Named], seed: int, **changes: Any) -> Setup:
        conditions = self.conditions() | {"failure_action": self.failure_action}
        return Setup(
            game=self.game, players=players, seed=seed, regret=False, **conditions | changes
        )

    def work_limit(self, seconds: float, expected_seconds: float | None = None) -> WorkLimit:
        """Both are for all of an entry's matches against one opponent."""
        each = 1e9 / self.turns_a_rival
        return WorkLimit(
            nanoseconds_a_turn=seconds * each,
            least_turns=math.ceil(self.match_turns),
            expected_nanoseconds=expected_seconds and expected_seconds * each,
        )

    @property
    def turns_a_rival(self) -> float:
        """Roughly, in all of an entry's matches against one opponent."""
        row, column = self.game.views()
        return self.match_turns * self.repetitions * (1 if row is column else 2)

    @property
    def longest_turns(self) -> int:
        """With a random end, what a match passes in one contest of a thousand.

        It is worked out from the rules alone, so that a refusal gives away no hidden length.
        """
        if not self.prob_end or self.prob_end == 1:
            return round(self.match_turns)
        likely = math.log(0.001 / self.repetitions) / math.log1p(-self.prob_end)
        return math.ceil(min(self.turns or math.inf, likely))

    @property
    def match_turns(self) -> float:
        """Roughly, when the end is random."""
        return min(self.turns or math.inf, 1 / self.prob_end if self.prob_end else math.inf)


@dataclass(frozen=True)
class Record:
    id: str
    name: str
    owner_id: str
    description: str
    opens_at: datetime | None
    closes_at: datetime | None
    allowed_kinds: list[str] | None
    quota: int | None
    work_limit: float
    class_name: str | None
    join_code: str | None
    revealed: bool
    seed: int
    final_seed: int
    final_salt: str
    phase: Literal["live", "final", "finished"]
    round_id: str | None
    error: str | None
    board_version: int
    created_at: datetime
    public: bool
    show_names: bool
    failure_action: str | None
    engine: str | None

    @property
    def status(self) -> ContestStatus:
        if self.phase == "finished":
            return "finished"
        if self.phase == "final" or (self.closes_at and self.closes_at <= now()):
            return "closed"
        return "scheduled" if self.opens_at and now() < self.opens_at else "open"

    def is_run_by(self, viewer: Caller | None) -> bool:
        return controls(viewer, self.owner_id)

    def must_be_run_by(self, viewer: Caller | None, action: str) -> None:
        if not self.is_run_by(viewer):
            raise ForbiddenError(f"only the contest's organiser or an admin may {action}")

    def concerns(self, viewer: Caller | None, entrant_id: str | None) -> bool:
        """Whether the viewer is that entrant, or on the staff. None stands for the house."""
        return self.is_run_by(viewer) or (viewer is not None and viewer.id == entrant_id)

    def shows(self, viewer: Caller | None, entrant_id: str | None) -> bool:
        """Whether the viewer may see the definitions, errors and matches of an entrant."""
        return self.revealed or self.concerns(viewer, entrant_id)

    def names(self, viewer: Caller | None, entrant_id: str | None) -> bool:
        """Whether the viewer may see who an entrant is."""
        return self.show_names or self.concerns(viewer, entrant_id)

    def must_admit(self, connection: Connection, caller: Caller) -> None:
        key = keys.find(connection, caller.id)
        if key.revoked_at is not None:
            raise UnauthorizedError("the key has been revoked")
        is_in_class = (key.issuer_id, key.class_name) == (self.owner_id, self.class_name)
        if not (self.class_name is None or is_in_class or self.is_run_by(caller)):
            raise ForbiddenError("the contest is only for its class, and your key is not in it")

    def must_have_opened(self) -> None:
        if self.status == "scheduled":
            raise ConflictError(f"the contest opens at {self.opens_at:%Y-%m-%d %H:%M:%S} UTC")

    def must_not_have_closed(self) -> None:
        if self.status in ("closed", "finished"):
            raise ConflictError(f"the contest closed at {self.closes_at:%Y-%m-%d %H:%M:%S} UTC")


RECORDS = select(*(contests.c[field.name] for field in fields(Record)))


def visible_to(viewer: Caller | None) -> ColumnElement[bool]:
    in_class = exists().where(
        classmates.c.key_id == (viewer and viewer.id),
        classmates.c.class_name == contests.c.class_name,
        tables.keys.c.id == classmates.c.key_id,
        tables.keys.c.issuer_id == contests.c.owner_id,
    )
    return contests.c.class_name.is_(None) | listed_for(viewer, contests) | in_class


def find(database: Database, name: str, *conditions: ColumnElement[bool]) -> Record:
    """Whoever may see it."""
    missing = NotFoundError(f"there is no contest {name!r}, or it is only for its class's keys")
    return Record(*database.one(RECORDS.where(contests.c.name == name, *conditions), missing))


def find_visible(database: Database, viewer: Caller | None, name: str) -> Record:
    return find(database, name, visible_to(viewer))


def _deleted() -> NotFoundError:
    return NotFoundError("the contest has been deleted")


def latest(database: Database, contest_id: str) -> Record:
    return Record(*database.one(RECORDS.filter_by(id=contest_id), _deleted()))


def lock(connection: Connection, contest_id: str) -> Record:
    for row in connection.execute(RECORDS.filter_by(id=contest_id).with_for_update(key_share=True)):
        return Record(*row)
    raise _deleted()


def change(connection: Connection, contest_id: str, **values: Any) -> None:
    connection.execute(update(contests).filter_by(id=contest_id).values(values))


def stored(database: Database, column: ColumnElement[Any], **key: Any) -> Any:
    return database.one(select(column).filter_by(**key), _deleted())[0]


def rules(database: Database, contest: Record) -> Rules:
    def load() -> tuple[Rules, int]:
        text = stored(database, contests.c.rules, id=contest.id)
        fields = from_json(text) | {"failure_action": contest.failure_action}
        return Rules.model_validate(fields), 10 * len(text)

    return cache.kept((contest.id, "rules", contest.failure_action), load)


def strategy(database: Database, contest_id: str, entry_id: int) -> Named:
    def load() -> tuple[Named, int]:
        text = stored(database, entries.c.strategy, contest_id=contest_id, id=entry_id)
        return Named.model_validate_json(text), 10 * len(text)

    return cache.kept((contest_id, "strategy", entry_id), load)
