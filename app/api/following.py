"""Follows a contest's leaderboard. However many clients wait, a process asks the database once."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from typing import TypeVar

from fastapi.concurrency import run_in_threadpool
from sqlalchemy.exc import SQLAlchemyError

from app.api.waiting import POLL_SECONDS
from app.errors import NotFoundError
from app.services.contests import boards, records
from app.services.contests.boards import Board
from app.services.contests.records import Record
from app.storage.database import Database

T = TypeVar("T")

State = tuple[Record, Board]


class _Watch:
    def __init__(self, database: Database, contest_id: str) -> None:
        self.database, self.contest_id = database, contest_id
        self.followers: set[asyncio.Event] = set()
        self.state: State | None = None
        self.has_ended = False
        self.task = asyncio.create_task(self._run())

    def _read(self) -> State:
        contest = records.latest(self.database, self.contest_id)
        return contest, boards.load(self.database, contest)

    async def _run(self) -> None:
        """Until the contest is deleted, the server stops or the last follower leaves."""
        try:
            async with aclosing(
                self.database.signals.ticks(self.contest_id, POLL_SECONDS)
            ) as ticks:
                async for _ in ticks:
                    with suppress(SQLAlchemyError):
                        self._tell(await run_in_threadpool(self._read))
        except NotFoundError:
            pass
        finally:
            self.has_ended = True
            self._wake()

    def _tell(self, state: State) -> None:
        before, self.state = self.state, state
        if before is None or before[1].version != state[1].version:
            self._wake()

    def _wake(self) -> None:
        for follower in self.followers:
            follower.set()


_watches: dict[str, _Watch] = {}


async def versions(database: Database, contest_id: str) -> AsyncGenerator[State]:
    """The board, and then each time it has changed. A slow reader skips to the latest."""
    watch = _watches[contest_id] = _watches.get(contest_id) or _Watch(database, contest_id)
    changed = asyncio.Event()
    watch.followers.add(changed)
    try:
        while not watch.has_ended:
            changed.clear()
            if watch.state:
                yield watch.state
            await changed.wait()
    finally:
        watch.followers.discard(changed)
        if not watch.followers:
            watch.task.cancel()
            del _watches[contest_id]


async def until(
    database: Database,
    contest_id: str,
    seconds: float,
    read: Callable[[], T],
    is_over: Callable[[T], bool],
) -> T:
    """The first reading that is over, or else one taken when the time is up."""
    if seconds:
        with suppress(TimeoutError):
            async with (
                asyncio.timeout(seconds),
                aclosing(versions(database, contest_id)) as changes,
            ):
                async for _ in changes:
                    if is_over(value := await run_in_threadpool(read)):
                        return value
    return await run_in_threadpool(read)
