"""Keeps a slow entry from holding up the others, since only one round is in play at a time.

It meets a few rivals in each round, and only while no other entry waits. It is ranked once it has
met them all, or as soon as it passes the work limit. Nobody plays it after that, unless the
rival against which it did so has gone.
"""

from dataclasses import dataclass

from sqlalchemy import Connection, Update, select, update

from app.engine.sandbox import OVER_WORK_LIMIT
from app.reports.standings import Standing, failure_text
from app.services.contests import records
from app.services.contests.boards import Board, Player
from app.services.contests.records import Record
from app.services.jobs import queueing
from app.storage.contest_tables import entries
from app.storage.database import Database
from app.storage.results import StoredResults
from app.storage.tables import tournaments

# An entry is slow if it would take longer than the first. Its rounds then take the second.
SLOW_SECONDS, ROUND_SECONDS = 0.25, 1.0
# Below this, a long round is the doing of the contest's size and not of the entry.
ORDINARY_SECONDS_A_TURN = 1.5e-5


@dataclass(frozen=True)
class Waiting:
    """An entry in the queue."""

    player: Player
    """Its `met` holds the rounds that it has played so far."""
    failures: int
    """The rounds that have failed with it."""
    seconds: float
    """What it is expected to take against one rival."""
    has_begun: bool

    @property
    def rivals_a_round(self) -> int:
        return max(1, int(ROUND_SECONDS / max(self.seconds, 1e-6)))

    def is_slow(self, rivals: int, turns_a_rival: float) -> bool:
        is_ordinary = self.seconds <= ORDINARY_SECONDS_A_TURN * turns_a_rival
        return self.has_begun or (not is_ordinary and rivals * self.seconds > SLOW_SECONDS)


def unmet(player: Player, roster: list[Player]) -> list[Player]:
    return [rival for rival in roster if rival.id != player.id and rival.id not in player.met]


def still_met(database: Database, player: Player, board: Board) -> dict[int, str]:
    """Without the rounds of a rival that has since been renamed, as luck goes by name."""
    outdated = {
        round_id
        for rival_id, round_id in player.met.items()
        if (rival := board.by_id.get(rival_id))
        if rival.name not in StoredResults(database, round_id).layout.names
    }
    return {rival_id: each for rival_id, each in player.met.items() if each not in outdated}


def _entry(contest_id: str, player: Player) -> Update:
    return update(entries).filter_by(contest_id=contest_id, id=player.id)


def expect_the_worst(connection: Connection, contest_id: str, player: Player) -> None:
    """It took far longer than its trial showed."""
    connection.execute(_entry(contest_id, player).values(seconds=entries.c.work_limit))


def record_round(connection: Connection, contest_id: str, player: Player, seconds: float) -> None:
    """After a quick round, the next has twice as many rivals."""
    factor = 0.5 if seconds < ROUND_SECONDS / 2 else 1.0
    this = _entry(contest_id, player)
    connection.execute(this.values(met=player.met, seconds=entries.c.seconds * factor))


def make_way(database: Database, connection: Connection, contest: Record) -> None:
    """Drop a slow entry's round for a new entry. It is short, so little is lost.

    The contest must be locked.
    """
    charged_to = select(tournaments.c.charged_to).filter_by(id=contest.round_id)
    if (
        contest.round_id
        and connection.scalar(charged_to)
        and queueing.end(database, connection, contest.round_id, "cancelled")
    ):
        records.change(connection, contest.id, round_id=None)


def rounds_in_hand(connection: Connection, contest_id: str) -> set[str]:
    query = select(entries.c.met).filter_by(contest_id=contest_id, status="queued")
    return {each for met in connection.scalars(query) for each in (met or {}).values()}


def forget_rounds(connection: Connection, contest_id: str) -> None:
    """They were played by rules or an engine that no longer hold."""
    waiting = update(entries).filter_by(contest_id=contest_id, status="queued")
    connection.execute(waiting.values(met=None))


def with_the_slowest_stopped(board: Board) -> list[Player] | None:
    """Its players, if any have newly failed by the work limit."""
    players = [_stopped_if_too_slow(player, board) for player in board.players]
    return None if players == board.players else players


def _stopped_if_too_slow(player: Player, board: Board) -> Player:
    row = board.failures.get(player.id)
    if player.stopped or not (row and row.fault and row.fault.cause == OVER_WORK_LIMIT):
        return player
    rival = next(each for each in board.players if row.error == failure_text(row.fault, each.name))
    about = player.model_dump(include={"id", "name", "entrant_id", "entrant"})
    return Player(**about, stopped=Standing(**dict(row)), stopped_by=rival.id)


def queue_again(connection: Connection, contest_id: str, board: Board) -> None:
    """Those that were stopped against a rival who is no longer ranked."""
    for player in board.players:
        if player.stopped and player.stopped_by not in board.standings:
            this = _entry(contest_id, player).filter_by(status="active")
            connection.execute(this.values(status="queued", met=None, seconds=entries.c.work_limit))
