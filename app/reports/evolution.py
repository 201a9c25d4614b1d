"""Populations that evolve by the payoffs of a symmetric round robin."""

import numpy as np

from app import limits
from app.analysis import evolution
from app.engine.kernels import Floats
from app.errors import ConflictError, InvalidError
from app.fields import Answer, repeated
from app.pacing import Holding, pause
from app.reports.payoffs import payoffs
from app.reports.results import Results, numbers_of
from app.reports.standings import standings

BYTES_A_CELL = 20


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


def replicator(
    results: Results,
    players: list[str] | None = None,
    top: int | None = None,
    start: list[float] | None = None,
    duration: float | None = None,
    points: int = 101,
) -> Replicator:
    names, matrix = _population(results, players, top)
    with Holding(BYTES_A_CELL * len(names) * (len(names) + points)):
        found = evolution.replicator(matrix, np.array(start) if start else None, duration, points)
    return Replicator.model_construct(
        names=names, times=found.times.tolist(), shares=_rows(found.shares)
    )


def fixation(
    results: Results,
    players: list[str] | None = None,
    top: int | None = None,
    population: int = 100,
    selection: float = 1.0,
) -> Fixation:
    names, matrix = _population(results, players, top)
    limits.FIXATION_STRATEGIES.check(len(names))
    with Holding(4 * BYTES_A_CELL * matrix.size):
        chances = evolution.fixation(matrix, population, selection)
    return Fixation.model_construct(
        names=names,
        population=population,
        selection=selection,
        neutral=1 / population,
        probabilities=_rows(chances),
    )


def _rows(table: Floats) -> list[list[float]]:
    """Row by row, since one call for millions of numbers would hold the GIL throughout."""
    rows = []
    for row in table:
        pause()
        rows.append(row.tolist())
    return rows


def _population(
    results: Results, players: list[str] | None, top: int | None
) -> tuple[list[str], Floats]:
    """The names, and what each earns against each."""
    if results.layout.opponents:
        raise ConflictError("evolution needs a round robin, and this tournament has `opponents`")
    if not results.layout.symmetric:
        raise ConflictError("evolution needs a symmetric game, and here the two seats differ")
    roster, _, means = payoffs(results)
    position = {name: index for index, name in enumerate(roster)}
    ranked = [row.name for row in standings(results) if row.status == "ok"]
    if players and top:
        raise InvalidError("give either players or top, not both", "top")
    if players:
        names = _chosen(results, players, set(ranked))
    else:
        names = ranked[:top] if top else sorted(ranked, key=position.__getitem__)
    if not names:
        raise ConflictError("every entrant failed, so there is no population")
    indices = [position[name] for name in names]
    matrix = means[0][np.ix_(indices, indices)]
    if np.isnan(matrix).any():
        one, other = (names[index] for index in divmod(np.isnan(matrix).argmax(), len(names)))
        raise ConflictError(
            f"evolution needs every pairing, self-play included, and {one!r} has no result "
            f"against {other!r}: choose others with `players`"
        )
    return names, matrix


def _chosen(results: Results, players: list[str], sound: set[str]) -> list[str]:
    layout = results.layout
    names = [layout.names[numbers_of(layout, name)[0]] for name in players]
    if (twice := repeated(names)) is not None:
        raise InvalidError(f"{twice!r} is listed twice", "players")
    if failed := [name for name in names if name not in sound]:
        raise InvalidError(f"{failed[0]!r} failed, so it has no payoffs", "players")
    return names
