"""An entry's results against each opponent, its matches and their histories.

A match is open to the authors of both its entries, and each sees only their own faults and experts.
"""

import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

import numpy as np

from app.catalogue.names import fold, suggestion
from app.engine.results import Fault, MatchFault
from app.errors import ConflictError, ForbiddenError, InvalidError, NotFoundError
from app.reports import matches
from app.reports.matches import History, Match
from app.reports.standings import Tally
from app.schemas.contests import Encounter
from app.services.contests import boards, entries, ranking, records
from app.services.contests.boards import Player
from app.services.contests.records import Record
from app.services.people.access import Caller
from app.storage.database import Database
from app.storage.results import StoredResults

T = TypeVar("T")


def read(
    database: Database,
    contest: Record,
    viewer: Caller | None,
    question: Callable[["EntryMatches"], T],
) -> T:
    """Asks again of the newer board, if that has taken a round away in the meantime."""
    while True:
        try:
            return question(EntryMatches(database, contest, viewer))
        except (NotFoundError, StopIteration):
            asked, contest = contest, records.latest(database, contest.id)
            if contest.board_version == asked.board_version:
                raise


class EntryMatches:
    def __init__(self, database: Database, contest: Record, viewer: Caller | None) -> None:
        self.database, self.contest, self.viewer = database, contest, viewer
        self.board = boards.load(database, contest)
        self.rules = records.rules(database, contest)

    def _shows(self, player: Player) -> bool:
        return self.contest.shows(self.viewer, player.entrant_id)

    def _must_show(self, *players: Player) -> None:
        if not any(map(self._shows, players)):
            raise ForbiddenError(
                "until the organiser reveals them, an entry's matches are shown only to its author"
            )

    def _rivals(self, player: Player) -> list[Player]:
        """In the order of the leaderboard."""
        ranked = (self.board.by_name[row.name] for row in self.board.rows)
        return [rival for rival in ranked if rival is not player and rival.since and player.since]

    def _own(self, players: tuple[Player, Player], both: tuple[T, T]) -> tuple[T | None, T | None]:
        row, column = (
            each if self._shows(player) else None
            for player, each in zip(players, both, strict=True)
        )
        return row, column

    def encounters(self, entry_id: int) -> list[Encounter]:
        row = entries.find_visible(self.database, self.contest, self.viewer, entry_id)
        self._must_show(
            Player(id=row.id, name=row.name, entrant_id=row.entrant_id, entrant=row.entrant)
        )
        if (player := self.board.by_id.get(entry_id)) is None:
            raise ConflictError(f"only an active entry has results, and this is {row.status}")
        if not player.since:
            return []
        players = self.board.players
        layout, me = ranking.layout_of(self.rules, players), players.index(player)
        # Over its own pairings alone, each rival's tally is that rival's result against it.
        tally = Tally(layout, np.ones(len(players), np.bool_))
        for scores in ranking.live_scores(self.database, players, player.since):
            tally.add(ranking.only(scores, (scores.rows == me) | (scores.columns == me)))
        faults: dict[int, MatchFault] = {}
        for fault in sorted(tally.faults, key=lambda fault: (fault.repetition, fault.turn)):
            pairing = fault.row, fault.column
            if pairing[fault.side] == me:
                faults.setdefault(pairing[1 - fault.side], fault)

        places = {each.id: place for place, each in enumerate(players)}
        found = []
        for rival in self._rivals(player):
            place = places[rival.id]
            played, wins, losses = (
                int(n[place]) for n in (tally.matches, tally.losses, tally.wins)
            )
            turns = played / layout.repetitions * tally.lengths.sum()
            found.append(
                Encounter(
                    opponent=rival.name,
                    opponent_entry_id=rival.entry_id,
                    score=tally.conceded[place] / turns,
                    opponent_score=tally.earned[place].sum() / turns,
                    wins=wins,
                    draws=played - wins - losses,
                    losses=losses,
                    counts=not self.board.failures.keys() & {player.id, rival.id},
                    fault=Fault(**faults[place].model_dump()) if place in faults else None,
                )
            )
        return found

    def _named(self, name: str) -> Player:
        # The disqualified play and have no row, and their being gone is not for others to learn.
        players = (s for s in self.board.players if s.id in self.board.standings or self._shows(s))
        by_fold = {fold(player.name): player.name for player in players}
        if fold(name) not in by_fold:
            raise NotFoundError(f"there is no entry {name!r}{suggestion(name, by_fold)}")
        return self.board.by_name[by_fold[fold(name)]]

    def _round(self, one: Player, other: Player) -> StoredResults:
        if stopped := [player.name for player in (one, other) if player.stopped]:
            raise NotFoundError(f"{stopped[0]!r} has failed, and its matches are not kept")
        earlier, later = sorted((one, other), key=lambda player: player.since)
        round_id = later.met.get(earlier.id, later.round_id)
        if one is other or round_id is None or not (one.since and other.since):
            raise NotFoundError(f"{one.name!r} and {other.name!r} have not met")
        return StoredResults(self.database, round_id)

    def page(self, player: str | None, opponent: str | None, start: int, limit: int) -> list[Match]:
        """Whichever seats they had. Without a player, those of the viewer's own entry."""
        own = self._named(player) if player else self.board.by_holder.get(self._viewer_id)
        if own is None:
            raise InvalidError("name an entry, since you have none on the leaderboard", "player")
        rivals = [self._named(opponent)] if opponent else self._rivals(own)
        self._must_show(own, *(rivals if opponent else ()))
        each = self.rules.repetitions * len(set(map(id, self.rules.game.views())))
        skipped, first = divmod(start, each)
        return list(islice(self._listed(own, rivals[skipped:], first), limit))

    @property
    def _viewer_id(self) -> str:
        return self.viewer.id if self.viewer else ""

    def _listed(self, player: Player, rivals: list[Player], first: int) -> Iterator[Match]:
        for rival in rivals:
            results = self._round(player, rival)
            chosen = matches.pairings(results.layout, player.name, rival.name)
            yield from map(self._as_seen, matches.listed(results, chosen, first))
            first = 0

    def _as_seen(self, match: Match) -> Match:
        """With an id made of its entries', which lasts for as long as both are active."""
        row, column = (self.board.by_name[name] for name in match.players)
        diagonal = row.id + column.id
        pairing = diagonal * (diagonal + 1) // 2 + column.id
        match.id = pairing * self.rules.repetitions + match.repetition
        faults = self._own((row, column), match.faults or (None, None))
        match.faults = faults if any(faults) else None
        return match

    def _locate(self, match_id: int) -> tuple[tuple[Player, Player], StoredResults, int]:
        """A match's players, its round, and its id there."""
        pairing, repetition = divmod(max(match_id, 0), self.rules.repetitions)
        diagonal = (math.isqrt(8 * pairing + 1) - 1) // 2
        column_id = pairing - diagonal * (diagonal + 1) // 2
        row, column = map(self.board.by_id.get, (diagonal - column_id, column_id))
        if row is None or column is None:
            raise NotFoundError(f"there is no match {match_id} between active entries")
        self._must_show(row, column)
        results = self._round(row, column)
        seats = results.layout.names.index(row.name), results.layout.names.index(column.name)
        if not results.layout.meets[seats]:
            raise NotFoundError(f"there is no match {match_id}")
        return (row, column), results, results.layout.match_id(*seats, repetition)

    def match(self, match_id: int) -> Match:
        _, results, id_in_round = self._locate(match_id)
        return self._as_seen(matches.get(results, id_in_round))

    def history(self, match_id: int, start: int, limit: int) -> History:
        players, results, id_in_round = self._locate(match_id)
        history = matches.history(results, id_in_round, start, limit)
        history.experts = self._own(players, history.experts)
        return history
