"""Keeps a slow entry from holding up the others, since only one round is in play at a time.

It meets a few rivals in each round, and only while no other entry waits. It is ranked once it has
met them all, or as soon as it passes the work limit. After that, nobody plays it.
"""

from dataclasses import dataclass

from sqlalchemy import Connection, Update, select, update

from app.engine.sandbox import OVER_WORK_LIMIT
from app.reports.standings import Standing
from app.services.contests.boards import Board, Player
from app.storage.contest_tables import entries

ROUND_SECONDS = 1.0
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
        return self.has_begun or (not is_ordinary and rivals > self.rivals_a_round)


def unmet(player: Player, roster: list[Player]) -> list[Player]:
    return [rival for rival in roster if rival.id != player.id and rival.id not in player.met]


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


def rounds_in_hand(connection: Connection, contest_id: str) -> set[str]:
    query = select(entries.c.met).filter_by(contest_id=contest_id, status="queued")
    return {each for met in connection.scalars(query) for each in (met or {}).values()}


def forget_rounds(connection: Connection, contest_id: str) -> None:
    """They were played by rules or an engine that no longer hold."""
    waiting = update(entries).filter_by(contest_id=contest_id, status="queued")
    connection.execute(waiting.values(met=None))


def with_the_slowest_stopped(board: Board) -> list[Player] | None:
    """Its players, if any have newly failed by the work limit."""
    stopped: dict[int, dict[str, object]] = {
        entry_id: {"stopped": Standing(**dict(row)), "since": 0, "round_id": None, "met": {}}
        for entry_id, row in board.failures.items()
        if row.fault and row.fault.cause == OVER_WORK_LIMIT and not board.by_id[entry_id].stopped
    }
    players = [player.model_copy(update=stopped.get(player.id)) for player in board.players]
    return players if stopped else None
