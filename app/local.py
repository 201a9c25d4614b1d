"""Plays a tournament in this process, with no server and no database.

>>> from app.reports.standings import standings
>>> results = run(setup(["tit-for-tat", "always-defect"], turns=10))
>>> [(row.name, row.score) for row in standings(results)]
[('always-defect', 1.4), ('tit-for-tat', 0.9)]
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from app.catalogue import strategies as catalogue
from app.catalogue.games import GAMES
from app.engine.definitions import Reference
from app.engine.kernels import Floats
from app.engine.planning import Named, Resolver, Schedule, Setup, tiles
from app.engine.playing.play import Play
from app.engine.results import Chunk, Scores
from app.reports import regret
from app.reports.payoffs import mean_payoffs
from app.reports.results import Results
from app.reports.standings import rank

_ROSTER = TypeAdapter(list[Reference])


def named(name: str, kind: str, **fields: Any) -> dict[str, Any]:
    """A strategy inline, as a request gives it."""
    return {"name": name, "definition": {"kind": kind, **fields}}


class _BuiltInNames:
    def find(self, name: str) -> "tuple[Named, _BuiltInNames] | None":
        found = catalogue.find(name)
        return (Named(name=found.name, definition=found.definition), self) if found else None

    def why_missing(self, name: str) -> str:
        return f"there is no built-in strategy {name!r}"


def setup(
    players: Sequence[Any],
    opponents: Sequence[Any] | None = None,
    game: Any = "prisoners-dilemma",
    seed: int = 1,
    **fields: Any,
) -> Setup:
    """From the fields of a request. Names are those of built-in games and strategies."""
    resolver = Resolver(_BuiltInNames())
    return Setup(
        game=GAMES[game].definition if isinstance(game, str) else game,
        players=resolver.roster(_ROSTER.validate_python(players)),
        opponents=resolver.roster(_ROSTER.validate_python(opponents)) if opponents else None,
        seed=seed,
        **fields,
    )


class MemoryResults(Results):
    def __init__(self, schedule: Schedule) -> None:
        self.schedule, self.layout, self.tiles = schedule, schedule.layout, tiles(schedule)
        self.bounds = np.array([tile.bounds for tile in self.tiles])
        self.played: list[tuple[list[Chunk], Scores]] = []
        self.printed: dict[int, str] = {}
        """By match id."""

    def scores(self, batch: int) -> Scores:
        return self.played[batch][1]

    def chunks(self, batch: int, start: int, stop: int) -> Iterator[Chunk]:
        return (each for each in self.played[batch][0] if start < each.stop and each.start < stop)

    def ranking(self) -> list[dict[str, Any]]:
        return list(map(dict, rank(self.layout, self.all_scores)))

    def means(self) -> Floats:
        return mean_payoffs(self.layout, self.all_scores())


def run(setup: Setup, histories: bool = True, prints_of: str | None = None) -> MemoryResults:
    """`prints_of` names an entrant whose prints are wanted, which takes playing it again."""
    results = MemoryResults(Schedule(setup))
    printer = None if prints_of is None else results.layout.names.index(prints_of)
    for tile in results.tiles:
        with closing(Play(results.schedule, tile, prints_of=printer)) as play:
            chunks = [chunk for chunk in play.chunks() if histories]
            results.played.append((chunks, play.scores()))
            results.printed |= play.printed
    return results


def duel(learner: dict[str, Any], opponent: Any, **fields: Any) -> regret.Regret:
    """The score and regrets of a learner's definition against one opponent."""
    players = [{"name": "learner", "definition": learner}]
    return regret.page(run(setup(players, [opponent], **fields), histories=False))[0]
