"""Answers that are worked out on request: insight into results, analyses and imports."""

from typing import Any, Literal, TypedDict


class Histogram(TypedDict):
    edges: list[float]
    counts: list[int]


class FinalScores(TypedDict):
    repetitions: int
    score: float
    quantiles: list[float]
    histogram: Histogram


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


class LearnerTrace(TypedDict):
    experts: list[str]
    figures: dict[str, list[list[float | None]]]


class Trace(TypedDict):
    players: list[str]
    match_turns: int
    turns: list[int]
    learners: list[LearnerTrace | None]


class Outcomes(TypedDict):
    name: str
    seat: Literal["row", "column"] | None
    turns: int
    cooperation_rate: float | None
    actions: dict[str, float]
    outcomes: dict[str, float]
    openings: dict[str, float] | None
    replies: dict[str, dict[str, float]] | None


class Replicator(TypedDict):
    names: list[str]
    times: list[float]
    shares: list[list[float]]


class Fixation(TypedDict):
    names: list[str]
    population: int
    selection: float
    neutral: float
    probabilities: list[list[float]]


class LongRun(TypedDict):
    payoffs: list[float]
    flexible: bool
    least_mean: float
    greatest_mean: float
    classes: int
    state_pairs: int


class BestResponse(TypedDict):
    total: float
    upper_bound: bool


class ImportedGame(TypedDict):
    notes: list[str]
    game: dict[str, Any]


class ImportedNetwork(ImportedGame):
    costs: list[float]


class ImportedCosts(ImportedGame):
    opponent: dict[str, Any]


class ImportedStrategy(TypedDict):
    notes: list[str]
    definition: dict[str, Any]
