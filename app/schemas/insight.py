"""What is worked out on request from a finished tournament."""

from typing import Literal

from app.schemas.common import Answer

SeatName = Literal["row", "column"]


class Histogram(Answer):
    edges: list[float]
    counts: list[int]
    """One fewer than the edges. A bin includes its lower edge, and the last one both."""


class FinalScores(Answer):
    """Each match's total over its turns, for all the repetitions."""

    repetitions: int
    score: float
    """The pairing's: its total over its turns, in which a longer match weighs more."""
    quantiles: list[float]
    histogram: Histogram


class Curves(Answer):
    """The player's mean payoff so far, or in a cost game its mean cost."""

    player: str
    opponent: str
    seat: SeatName
    repetitions_used: int
    """The curves are of the first so many."""
    turns: list[int]
    """The turns played at each point."""
    matches: list[int]
    """At each point, how many of the repetitions used had lasted that long."""
    mean: list[float]
    levels: list[float]
    quantiles: list[list[float]]
    """A curve for each of `levels`."""
    final: FinalScores


class LearnerTrace(Answer):
    experts: list[str]
    figures: dict[str, list[list[float | None]]]
    """Such as `weights`, or `M` and `N`: a row for each point, with a value for each expert."""


class Trace(Answer):
    players: tuple[str, str]
    match_turns: int
    turns: list[int]
    """Counted from 0, as in a history. The figures are those by which that turn was chosen."""
    learners: tuple[LearnerTrace | None, LearnerTrace | None]
    """Null for a seat without experts."""


class Outcomes(Answer):
    """Shares of a player's turns. An outcome is `own,opponent`, or a cost game's decision."""

    name: str
    seat: SeatName | None
    """Null in a symmetric round robin, where both seats are counted together."""
    turns: int
    cooperation_rate: float | None
    """The share of C, where the actions are C and D."""
    actions: dict[str, float]
    outcomes: dict[str, float]
    openings: dict[str, float] | None
    """The share of matches that it began with each action. Null where `replies` is."""
    replies: dict[str, dict[str, float]] | None
    """For each outcome that was followed by a turn, the share of each action on that turn. Null
    in a game with more combinations of outcome and reply than 64 actions a side give."""


class Replicator(Answer):
    names: list[str]
    times: list[float]
    shares: list[list[float]]
    """A row for each time, with a share for each name."""


class Fixation(Answer):
    names: list[str]
    population: int
    selection: float
    neutral: float
    """The chance of a mutant that has no advantage: 1 / population."""
    probabilities: list[list[float]]
    """At `[i][j]`, the chance that one mutant i takes over a population of j."""
