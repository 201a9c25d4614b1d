"""The API's answers. /docs on a server explains each field."""

# Written by scripts/generate.py.

from typing import Any, Literal, TypedDict


class BestResponse(TypedDict):
    total: float
    upper_bound: bool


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


class ExpertRecord(TypedDict):
    name: str
    share: float
    score_followed: float | None
    score_advised: float
    score_alone: float | None


class Fault(TypedDict):
    cause: str
    line: int | None
    turn: int
    printed: str
    mine: list[str]
    theirs: list[str]


class Fixation(TypedDict):
    names: list[str]
    population: int
    selection: float
    neutral: float
    probabilities: list[list[float]]


class Histogram(TypedDict):
    edges: list[float]
    counts: list[int]


class History(TypedDict):
    players: list[str]
    start: int
    turns: int
    actions: list[list[str] | list[list[int]] | list[None]]
    payoffs: list[list[float] | list[None]]
    experts: list[list[str] | None]


class ImportedGame(TypedDict):
    notes: list[str]
    game: dict[str, Any]


class ImportedNetwork(ImportedGame):
    costs: list[float]


class ImportedStrategy(TypedDict):
    notes: list[str]
    definition: dict[str, Any]


class Key(TypedDict):
    id: str
    name: str
    role: Literal["admin", "organiser", "entrant"]
    class_name: str | None
    created_at: str
    revoked_at: str | None
    student_id: str | None
    email: str | None


class LearnerTrace(TypedDict):
    experts: list[str]
    figures: dict[str, list[list[float | None]]]


class LongRun(TypedDict):
    payoffs: list[float]
    flexible: bool
    least_mean: float
    greatest_mean: float
    classes: int
    state_pairs: int


class Lookalike(TypedDict):
    entry_id: int
    name: str
    entrant: str | None


class Lookalikes(TypedDict):
    entries: list[Lookalike]


class Match(TypedDict):
    id: int
    players: list[str]
    repetition: int
    turns: int
    totals: list[float | float | None]
    faults: list[Fault | None] | None


class Outcomes(TypedDict):
    name: str
    seat: Literal["row", "column"] | None
    turns: int
    cooperation_rate: float | None
    actions: dict[str, float]
    outcomes: dict[str, float]
    openings: dict[str, float] | None
    replies: dict[str, dict[str, float]] | None


class Payoffs(TypedDict):
    rows: list[str]
    columns: list[str]
    mean: list[list[float | None]]
    column_mean: list[list[float | None]]


class PracticeMatch(TypedDict):
    opponent: str
    score: float
    opponent_score: float
    printed: str
    fault: Fault | None
    history: History


class Progress(TypedDict):
    done: int
    total: int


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


class Replicator(TypedDict):
    names: list[str]
    times: list[float]
    shares: list[list[float]]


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


class Trace(TypedDict):
    players: list[str]
    match_turns: int
    turns: list[int]
    learners: list[LearnerTrace | None]


class CostRegret(Regret):
    leader_changes: float
    best_decision: str | list[int]
    best_decision_cost: float
    regret_bound: float | None
    leader_changes_bound: float | None
    oracle_calls: float | None
    oracle_calls_bound: float | None
    regret_to_best_decision: float
    regret_to_best_decision_interval: list[float] | None
    best_decision_score: float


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


class FinalScores(TypedDict):
    repetitions: int
    score: float
    quantiles: list[float]
    histogram: Histogram


class ImportedCosts(ImportedGame):
    opponent: dict[str, Any]


class IssuedKey(Key):
    key: str


class Practice(TypedDict):
    seed: int
    score: float
    matches: list[PracticeMatch]


class Row(Standing):
    entry_id: int | None
    entrant: str | None
    movement: int | None


class ClassKeys(TypedDict):
    keys: list[IssuedKey]
    skipped: list[str]
    notes: list[str]


class Curves(TypedDict):
    player: str
    opponent: str
    seat: Literal["row", "column"]
    repetitions_used: int
    turns: list[int]
    matches: list[int]
    mean: list[float]
    levels: list[float]
    quantiles: list[list[float]]
    final: FinalScores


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
    slow: bool | None
    disqualified: str | None
    definition: dict[str, Any] | None


class Leaderboard(TypedDict):
    items: list[Row]
    version: int
    final: bool
    total: int
