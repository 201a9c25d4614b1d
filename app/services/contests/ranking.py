"""Ranks a board's players from the rounds in which they met. Nothing is played."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from app.engine.kernels import Ints
from app.engine.results import Layout, Scores
from app.reports.standings import rank
from app.schemas.contests import Row
from app.services.contests import records
from app.services.contests.boards import Board, Player
from app.services.contests.records import Record, Rules
from app.storage import cache, documents
from app.storage.database import Database
from app.storage.results import StoredResults


def only(scores: Scores, kept: NDArray[np.bool_]) -> Scores:
    rows, columns, totals = scores.rows[kept], scores.columns[kept], scores.totals[kept]
    return replace(scores, rows=rows, columns=columns, totals=totals)


def _renumbered(scores: Scores, numbers: Ints) -> Scores:
    """The totals and faults of the pairings in which neither's new number is negative."""
    rows, columns = numbers[scores.rows], numbers[scores.columns]
    faults = [
        fault.model_copy(update={"row": int(row), "column": int(column)})
        for fault in scores.faults
        if (row := numbers[fault.row]) >= 0 and (column := numbers[fault.column]) >= 0
    ]
    renumbered = replace(scores, rows=rows, columns=columns, faults=faults)
    return only(renumbered, (rows >= 0) & (columns >= 0))


def _joined(tiles: list[Scores]) -> Scores:
    """Tiles of the same repetitions as one, without what only a history needs."""
    return Scores(
        rows=np.concatenate([tile.rows for tile in tiles]),
        columns=np.concatenate([tile.columns for tile in tiles]),
        first_repetition=tiles[0].first_repetition,
        lengths=tiles[0].lengths.copy(),
        totals=np.concatenate([tile.totals for tile in tiles]),
        once=np.empty(0, np.bool_),
        ledger=np.empty(0),
        account_starts=np.empty(0, np.int64),
        faults=[fault for tile in tiles for fault in tile.faults],
    )


def _played(database: Database, round_id: str) -> tuple[Ints, list[Scores]]:
    """A round's entries in the order of their numbers there, and its scores."""

    def load() -> tuple[tuple[Ints, list[Scores]], int]:
        by_repetitions = defaultdict(list)
        for tile in StoredResults(database, round_id).all_scores():
            by_repetitions[tile.first_repetition, len(tile.lengths)].append(tile)
        joined = [_joined(tiles) for tiles in by_repetitions.values()]
        roster = documents.load(database, round_id, "roster")[1]["ids"]
        size = sum(s.totals.nbytes + 2 * s.rows.nbytes + 5000 * len(s.faults) for s in joined)
        return (roster, joined), size + roster.nbytes

    return cache.kept((round_id, "played"), load)


def has_faults(database: Database, round_id: str) -> bool:
    return any(scores.faults for scores in _played(database, round_id)[1])


def live_scores(database: Database, players: list[Player], since: int = 0) -> Iterator[Scores]:
    """The pairings among these players, numbered by their places in the list."""
    ids = [player.id for player in players]
    # Its last cell stands for every entry past the end.
    places = np.full(max(ids, default=0) + 2, -1)
    places[ids] = np.arange(len(ids))
    arrivals = np.array([*(player.since for player in players), 0])[places]
    rounds = {(player.since, round_id) for player in players for round_id in player.round_ids}
    for ranked_at, round_id in sorted(each for each in rounds if each[0] >= since):
        roster, joined = _played(database, round_id)
        # A version that has left and come back has met everyone again, in its new round.
        has_stayed = arrivals.take(roster, mode="clip") <= ranked_at
        for scores in joined:
            yield _renumbered(scores, np.where(has_stayed, places.take(roster, mode="clip"), -1))


def layout_of(rules: Rules, players: list[Player]) -> Layout:
    row, column = rules.game.views()
    return Layout(
        names=[player.name for player in players],
        players=list(range(len(players))),
        repetitions=rules.repetitions,
        symmetric=row is column,
        policy_regret=False,
        forgiving=rules.failure_action is not None,
        actions=(list(row.actions), list(column.actions)),
        payoffs=row.matrix().tolist(),
        benches=({}, {}),
        oblivious=[],
    )


def following(
    database: Database,
    contest: Record,
    before: Board,
    players: list[Player],
    disqualified: dict[str, str],
) -> Board:
    """The version after `before`."""
    players = sorted(players, key=lambda player: player.name)
    by_name = {player.name: player for player in players}
    absent = [place for place, player in enumerate(players) if player.entrant_id in disqualified]
    stopped = [place for place, player in enumerate(players) if player.stopped]
    earlier = {
        before.by_name[row.name].holder: row.rank
        for row in before.rows
        if row.score is not None or row.error
    }
    layout = layout_of(records.rules(database, contest), players)
    table = (
        rank(layout, lambda: live_scores(database, players), absent + stopped) if players else []
    )
    last = {"rank": 1 + sum(standing.status == "ok" for standing in table)}
    table += [
        player.stopped.model_copy(update=last)
        for player in players
        if player.stopped and player.entrant_id not in disqualified
    ]
    rows = []
    for standing in table:
        player = by_name[standing.name]
        movement = earlier[player.holder] - standing.rank if player.holder in earlier else None
        rows.append(
            Row(
                **vars(standing),
                entry_id=player.entry_id,
                entrant=player.entrant,
                movement=movement,
            )
        )
    return Board(
        version=before.version + 1,
        final=before.final,
        players=players,
        disqualified=disqualified,
        rows=rows,
    )
