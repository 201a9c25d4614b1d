"""Follows a contest's leaderboard."""

from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from fastapi.concurrency import run_in_threadpool

from app.api import waiting
from app.services.contests import boards, records
from app.services.contests.boards import Board
from app.services.contests.records import Record
from app.storage.database import Database

T = TypeVar("T")


@dataclass(frozen=True)
class Version:
    number: int
    contest: Record = field(compare=False)
    board: Board = field(compare=False)
    _tops: dict[int, str] = field(default_factory=dict, compare=False)

    def top(self, limit: int) -> str:
        """As JSON, which is written once for all the streams that want the same."""
        if limit not in self._tops:
            self._tops.clear()
            self._tops[limit] = self.board.page_json(self.contest, None, 0, limit, None).decode()
        return self._tops[limit]


def versions(database: Database, contest_id: str) -> AsyncGenerator[Version]:
    def read() -> Version:
        contest = records.latest(database, contest_id)
        return Version(contest.board_version, contest, boards.load(database, contest))

    return waiting.changes(database, contest_id, read)


async def until(
    database: Database,
    contest_id: str,
    seconds: float,
    read: Callable[[], T],
    is_over: Callable[[T], bool],
) -> T:
    """A reading, once one is over or the time is up."""
    await waiting.until(seconds, versions(database, contest_id), lambda _: is_over(read()))
    return await run_in_threadpool(read)
