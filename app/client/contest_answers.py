"""Answers about keys and contests."""

from typing import Any, Literal, TypedDict

from app.client.answers import Fault, History, Standing


class Key(TypedDict):
    id: str
    name: str
    role: Literal["admin", "organiser", "entrant"]
    class_name: str | None
    created_at: str
    revoked_at: str | None
    student_id: str | None
    email: str | None


class IssuedKey(Key):
    key: str


class ClassKeys(TypedDict):
    keys: list[IssuedKey]
    skipped: list[str]
    notes: list[str]


class Contest(TypedDict):
    name: str
    description: str
    owner: str
    status: Literal["scheduled", "open", "closed", "finished"]
    game: str
    game_definition: dict[str, Any]
    turns: int | None
    repetitions: int
    noise: float
    prob_end: float | None
    failure_action: str | None
    house: list[str]
    opens_at: str | None
    closes_at: str | None
    allowed_kinds: list[str] | None
    quota: int | None
    work_limit: float
    class_name: str | None
    public: bool
    show_names: bool
    joinable: bool
    join_code: str | None
    revealed: bool
    entrant_count: int
    submissions_left: int | None
    seed: int | None
    final_hash: str
    final_seed: int | None
    final_salt: str | None
    error: str | None
    created_at: str


class Row(Standing):
    entry_id: int | None
    entrant: str | None
    movement: int | None


class Leaderboard(TypedDict):
    items: list[Row]
    version: int
    final: bool
    total: int


class Entry(TypedDict):
    id: int
    name: str
    entrant: str | None
    version: int | None
    status: Literal["queued", "active", "replaced", "failed", "unplayable", "withdrawn"]
    created_at: str | None
    standing: Row | None
    error: str | None
    fault: Fault | None
    disqualified: str | None
    definition: dict[str, Any] | None


class Encounter(TypedDict):
    opponent: str
    opponent_entry_id: int | None
    score: float
    opponent_score: float
    wins: int
    draws: int
    losses: int
    counts: bool
    fault: Fault | None


class Lookalike(TypedDict):
    entry_id: int
    name: str
    entrant: str | None


class Lookalikes(TypedDict):
    entries: list[Lookalike]


class PracticeMatch(TypedDict):
    opponent: str
    score: float
    opponent_score: float
    printed: str
    fault: Fault | None
    history: History


class Practice(TypedDict):
    seed: int
    score: float
    matches: list[PracticeMatch]
