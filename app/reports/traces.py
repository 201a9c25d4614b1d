"""Replays a match, to show what its learners held as they chose."""

import numpy as np

from app.engine.games import COLUMN, ROW
from app.engine.kernels import Floats
from app.engine.playing.trace import trace
from app.engine.results import Bench
from app.errors import ConflictError, ForbiddenError, InvalidError
from app.fields import Answer
from app.reports import matches
from app.reports.curves import Spacing, spaced
from app.reports.results import Results

USUAL_POINTS, MOST_POINTS = 500, 10_000
MOST_SECONDS = 10
MOST_VALUES = 500_000
MOST_WORDS_COPIED = 2 * 10**9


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


# Each point copies the learners' memory, with that of their experts.


def of(
    results: Results,
    match_id: int,
    points: int | None = None,
    turns: int | None = None,
    spacing: Spacing = "linear",
) -> Trace:
    """Of the first `turns` turns. What is left out is as much as the limits allow."""
    if not results.shows_definitions:
        raise ForbiddenError("the tournament is not public, so only its owner sees its traces")
    layout, match = results.layout, matches.get(results, match_id)
    row, column, repetition = layout.place_of(match_id)
    benches = layout.bench(row, ROW), layout.bench(column, COLUMN)
    if not any(benches):
        return Trace(
            players=match.players, match_turns=match.turns, turns=[], learners=(None, None)
        )
    schedule = results.schedule
    if not results.can_be_replayed():
        raise ConflictError(
            "the tournament was played by a release that plays differently, so a replay would not "
            "match its history: post its manifest to play it again"
        )

    nanoseconds = float(schedule.turn_nanoseconds(np.array([row]), np.array([column]))[0])
    most_turns = max(1, int(MOST_SECONDS * 1e9 / nanoseconds))
    reason = f"a replay is limited to an estimated {MOST_SECONDS} processor seconds"
    turns = _within(turns, match.turns, match.turns, most_turns, reason, "turns")

    experts = sum(len(bench.names) for bench in benches if bench)
    words = int(schedule.sides[0].words[row] + schedule.sides[1].words[column])
    most_points = min(MOST_VALUES // experts, MOST_WORDS_COPIED // words)
    reason = f"a trace is limited to {MOST_VALUES:,} points × experts, and less if they are large"
    points = _within(points, USUAL_POINTS, turns, most_points, reason, "points")

    marks = spaced(turns, points, spacing) - 1
    learners = list(map(_learner, benches, trace(schedule, row, column, repetition, marks)))
    return Trace(
        players=match.players,
        match_turns=match.turns,
        turns=marks.tolist(),
        learners=(learners[0], learners[1]),
    )


def _within(asked: int | None, usual: int, there_are: int, most: int, why: str, field: str) -> int:
    amount = min(asked or usual, there_are)
    if asked and amount > most:
        raise InvalidError(f"{why}: ask for at most {most:,} {field}", field)
    return min(amount, most)


def _learner(bench: Bench | None, figures: dict[str, Floats] | None) -> LearnerTrace | None:
    if bench is None or figures is None:
        return None
    tables = {name: table.tolist() for name, table in figures.items()}
    return LearnerTrace.model_construct(experts=bench.names, figures=tables)
