"""Answers about tournaments and definitions. /docs on a server explains each field."""

from typing import Any, Literal, TypedDict


class Stored(TypedDict):
    name: str
    kind: str
    description: str
    definition: dict[str, Any] | None
    version: int
    built_in: bool
    public: bool
    owner: str | None
    owner_id: str | None
    created_at: str | None
    aliases: list[str]
    citation: str | None
    family: str | None
    game: str | None


class Progress(TypedDict):
    done: int
    total: int


class Tournament(TypedDict):
    name: str | None
    game: str
    game_kind: str
    player_count: int
    opponent_count: int | None
    turns: int | None
    repetitions: int
    noise: float
    prob_end: float | None
    seed: int | None
    id: str
    status: Literal["queued", "running", "finished", "failed", "cancelled"]
    error: str | None
    progress: Progress
    owner: str | None
    public: bool
    created_at: str
    finished_at: str | None


class Fault(TypedDict):
    cause: str
    line: int | None
    turn: int
    printed: str
    mine: list[str]
    theirs: list[str]


class Standing(TypedDict):
    rank: int
    name: str
    status: Literal["ok", "failed"]
    error: str | None
    fault: Fault | None
    score: float | None
    score_interval: list[float] | None
    median_score: float | None
    score_quantiles: list[float] | None
    score_difference: float | None
    wins: int | None
    draws: int | None
    losses: int | None


class Payoffs(TypedDict):
    rows: list[str]
    columns: list[str]
    mean: list[list[float | None]]
    column_mean: list[list[float | None]]


class Match(TypedDict):
    id: int
    players: list[str]
    repetition: int
    turns: int
    totals: list[float | None]
    faults: list[Fault | None] | None


class History(TypedDict):
    players: list[str]
    start: int
    turns: int
    actions: list[list[str] | list[list[int]] | list[None]]
    payoffs: list[list[float] | list[None]]
    experts: list[list[str] | None]


class ExpertRecord(TypedDict):
    name: str
    share: float
    score_followed: float | None
    score_advised: float
    score_alone: float | None


class Regret(TypedDict):
    score: float
    external_regret: float
    external_regret_interval: list[float] | None
    policy_regret: float | None
    policy_regret_interval: list[float] | None
    experts: list[ExpertRecord]
    learner: str
    opponent: str
    seat: Literal["row", "column"]


class CostRegret(Regret):
    regret_to_best_decision: float
    regret_to_best_decision_interval: list[float] | None
    leader_changes: float
    best_decision: str | list[int]
    best_decision_score: float
    best_decision_cost: float
    regret_bound: float | None
    leader_changes_bound: float | None
    oracle_calls: float | None
    oracle_calls_bound: float | None
