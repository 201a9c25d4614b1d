"""Contests, their entries and their leaderboards."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AwareDatetime, Field

from app import limits
from app.engine.definitions import Reference
from app.engine.planning import KINDS, Conditions, Definition, Seed
from app.engine.results import Fault
from app.fields import WHOLE, ActionName, Answer, Model, Name, Positive
from app.reports.matches import History
from app.reports.standings import Standing
from app.schemas.common import (
    Description,
    GameReference,
    Page,
    ShownConditions,
    StoredName,
    example,
)
from app.schemas.keys import ShownName

DEFAULT_QUOTA = 100

ContestStatus = Literal["scheduled", "open", "closed", "finished"]
EntryStatus = Literal["queued", "active", "replaced", "failed", "unplayable", "withdrawn"]


def _a_kind(name: str) -> str:
    if name not in KINDS:
        raise ValueError(f"there is no kind {name!r}; the kinds are {', '.join(sorted(KINDS))}")
    return name


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC)
    except OverflowError:
        raise ValueError("in UTC, the time falls outside the years 1 to 9999") from None


Time = Annotated[AwareDatetime, AfterValidator(_in_utc)]
Kinds = Annotated[list[Annotated[Name, AfterValidator(_a_kind)]], Field(min_length=1)]


class Terms(Model):
    """What an organiser may change later. A change sets only the fields that it gives."""

    model_config = example(revealed=True)

    description: Description = ""
    opens_at: Time | None = None
    closes_at: Time | None = None
    """When the final is played. Left out, the contest is open until its organiser closes it."""
    allowed_kinds: Kinds | None = None
    """Of an entry, and of its experts at any depth. Left out, all are allowed."""
    quota: Annotated[int, Field(ge=1, le=1_000_000), WHOLE] | None = DEFAULT_QUOTA
    """Accepted submissions for each entrant. Null is no limit."""
    work_limit: Positive | None = None
    """Estimated processor seconds that an entry may need for its matches against one opponent.
    Left out, it is 0.5, or 100 µs a turn if that is more. Each match is held to its share."""
    class_name: StoredName | None = None
    """Only the keys of this class of the organiser's may enter it, or see it. Left out, anyone
    sees it and any key may enter."""
    public: bool = False
    """Whether anyone sees it, though it has a class."""
    show_names: bool = False
    """Whether whoever sees it also sees who made each entry."""
    failure_action: ActionName | None = None
    """What a program plays for the rest of a match once it fails. Left out, it ranks last. It can
    be changed until the close, and the leaderboard is then played again."""
    joinable: bool = False
    """Whether there is a join code, with which students make their own keys."""
    revealed: bool = False
    """Whether whoever sees it also sees every entry's definition, errors and matches."""


class NewContest(Terms, Conditions):
    model_config = example(
        name="autumn",
        game="prisoners-dilemma",
        turns=200,
        repetitions=5,
        noise=0.05,
        house=["tit-for-tat", "always-defect", "random"],
    )

    name: StoredName
    game: GameReference
    house: list[Reference] = Field(default_factory=list, max_length=limits.ENTRANTS.most)
    """The organiser's own strategies. Matches against them count toward the score."""
    seed: Seed | None = None
    """Of the live leaderboard. The final's is always drawn."""


class _Heading(Answer):
    name: str
    description: str
    owner: str
    status: ContestStatus
    """`closed` lasts while the final is played."""
    game: str
    """Its name, or the kind of one that was given inline."""
    game_definition: dict[str, Any]


class Contest(ShownConditions, _Heading):
    failure_action: str | None
    house: list[str]
    opens_at: datetime | None
    closes_at: datetime | None
    allowed_kinds: list[str] | None
    quota: int | None
    work_limit: float
    class_name: str | None
    public: bool
    show_names: bool
    joinable: bool
    join_code: str | None
    """Shown to the organiser."""
    revealed: bool
    entrant_count: int
    submissions_left: int | None
    """The caller's. Null without a key or without a quota."""
    seed: int | None
    """Of the live leaderboard. Until the contest has finished, only the organiser sees it."""
    final_hash: str
    """SHA-256 of the text `FINAL_SEED:FINAL_SALT`."""
    final_seed: int | None
    """Nobody sees it, or the salt, until the contest has finished."""
    final_salt: str | None
    error: str | None
    """For the organiser, why the final, or a replay of the board, has to be tried again."""
    created_at: datetime


class Row(Standing):
    entry_id: int | None = None
    """Null for a house strategy."""
    entrant: str | None = None
    """Null except in your own row and for the staff, unless the contest has `show_names`."""
    movement: int | None = None
    """The places that the entrant has risen since the previous version. Null if they are new."""


class Leaderboard(Page[Row]):
    version: int
    final: bool
    total: int


class NewEntry(Model):
    model_config = example(name="sulker", definition={"kind": "cycle", "play": ["C", "C", "D"]})

    name: ShownName | None = None
    """Whoever sees the leaderboard sees it. Left out, it is your last entry's, or a pseudonym."""
    definition: Definition


class Entry(Answer):
    id: int
    name: str
    entrant: str | None
    """As on the leaderboard."""
    version: int | None
    """Counts its entrant's submissions. It is secret, and so is the time."""
    status: EntryStatus
    """`active` once it is on the leaderboard. `failed` if it failed in play, and another version
    has the place. `unplayable` if the server could not play it."""
    created_at: datetime | None
    standing: Row | None
    error: str | None
    """Why it failed or is unplayable. Like the fields below, it is secret."""
    fault: Fault | None
    slow: bool | None
    """Whether it has passed the work limit, or plays a few opponents at a time so that other
    entries need not wait for it."""
    disqualified: str | None
    """The organiser's reason."""
    definition: dict[str, Any] | None
    """With its experts as they were at submission. Null in a list."""


class Disqualification(Model):
    reason: Annotated[Description, Field(min_length=1)] = "no reason was given"
    withdraw: bool = False
    """Also stop their entry from playing, at once: for one that holds up the contest. Once
    reinstated, they have to submit again."""


class Encounter(Answer):
    """All of an entry's matches against one opponent."""

    opponent: str
    opponent_entry_id: int | None
    score: float
    opponent_score: float
    wins: int
    draws: int
    losses: int
    counts: bool
    """False if either of the two has failed."""
    fault: Fault | None
    """How the entry's own program failed against this opponent."""


class Lookalike(Answer):
    entry_id: int
    name: str
    entrant: str | None


class Lookalikes(Answer):
    entries: list[Lookalike]


class NewPractice(Model):
    model_config = example(definition={"kind": "cycle", "play": ["C", "C", "D"]})

    name: ShownName = "you"
    definition: Definition
    opponents: Annotated[list[Name], Field(min_length=1)] | None = None
    """Names of house strategies. Left out, it is all of them."""
    seed: Seed | None = None
    """Left out, it is drawn and reported."""


class PracticeMatch(Answer):
    opponent: str
    score: float
    opponent_score: float
    printed: str
    fault: Fault | None
    history: History


class Practice(Answer):
    seed: int
    score: float
    """Payoff per turn, as a mean over the matches."""
    matches: list[PracticeMatch]
