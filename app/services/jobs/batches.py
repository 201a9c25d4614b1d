"""Plays one batch and stores it. The last of a tournament also ranks the players.

A batch may be run again after a crash, even while an earlier run is still alive. Each run takes a
new attempt number, and only the latest attempt can write, so nothing counts twice.
"""

import threading
import time
from contextlib import closing

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from app.engine.planning import Tile
from app.engine.playing.play import Play
from app.engine.playing.readiness import ENGINE
from app.engine.playing.waves import SlowEntrantError
from app.errors import ForbiddenError, UnauthorizedError
from app.pacing import GoneError, Holding, Task
from app.reports.payoffs import mean_payoffs
from app.reports.standings import rank
from app.schemas.tournaments import Status
from app.services.jobs.queueing import end, start_over
from app.storage import blobs, documents, queue, quota
from app.storage.database import Database, signal
from app.storage.results import StoredResults
from app.storage.tables import batches, chunks, keys, scores, tournaments

FLUSH_SECONDS, FLUSH_BYTES = 0.4, 4 * 2**20
RANKING_BYTES_A_CELL = 32


class AbandonedError(Exception):
    """The tournament has ended, another attempt has taken over, or this worker is stopping."""


def contest_task(contest_id: str, stopping: threading.Event) -> Task:
    """A whole class waits for a contest, so it has the share of ten owners."""
    return Task(contest_id, stopping, weight=10)


class Attempt:
    def __init__(
        self, database: Database, tournament_id: str, number: int, stopping: threading.Event
    ) -> None:
        self.database, self.tournament_id, self.number = database, tournament_id, number
        self.stopping = stopping
        self.results = StoredResults(database, tournament_id)
        self._key = {"tournament_id": tournament_id, "batch": number}
        self._unsaved: list[dict[str, object]] = []
        self._unsaved_bytes, self._flushed_at = 0, time.monotonic()

    def run(self) -> None:
        already_played = self._begin()
        tournament = self.tournament
        if tournament.contest_id and not tournament.charged_to:
            task = contest_task(tournament.contest_id, self.stopping)
        else:
            task = Task(tournament.charged_to or tournament.owner_id, self.stopping)
        try:
            with closing(task), task.running(), Holding(tournament.schedule_bytes):
                if already_played or self._store(self._play()):
                    self._finish()
        except GoneError:
            raise AbandonedError from None
        except SlowEntrantError as slow:
            self._give_up("cancelled", slow=blobs.encode(slow.name))
        except (ForbiddenError, UnauthorizedError) as refusal:
            self._give_up("failed", refusal.cause)

    def _give_up(self, status: Status, error: str | None = None, **found: bytes) -> None:
        with self.database.write() as connection:
            if end(self.database, connection, self.tournament_id, status, error):
                for name, content in found.items():
                    documents.save(connection, self.tournament_id, name, content)

    def _this_batch(self) -> ColumnElement[bool]:
        key = (batches.c.tournament_id == self.tournament_id) & (batches.c.number == self.number)
        return key & (batches.c.state == "queued")

    def _begin(self) -> bool:
        with self.database.write() as connection:
            this = tournaments.c.id == self.tournament_id
            starting = update(tournaments).where(this, tournaments.c.status == "queued")
            connection.execute(starting.values(status="running"))
            taken = update(batches).where(self._this_batch()).values(attempt=batches.c.attempt + 1)
            batch = connection.execute(taken.returning(batches)).first()
            if batch is None:
                raise AbandonedError
            self.batch = batch
            self.tournament = connection.execute(
                select(tournaments, queue.ACCOUNT.label("account")).where(this)
            ).one()
            if batch.attempt == 1:
                return False
            if connection.scalar(select(scores.c.batch).filter_by(**self._key)) is not None:
                return True
            connection.execute(delete(chunks).filter_by(**self._key))
            return False

    def _play(self) -> bytes:
        batch, schedule = self.batch, self.results.schedule
        if self.tournament.engine != ENGINE:
            start_over(self.database, self.tournament_id, self.tournament.engine)
            raise AbandonedError
        tile = Tile(
            range(batch.row_start, batch.row_stop),
            range(batch.column_start, batch.column_stop),
            range(batch.repetition_start, batch.repetition_stop),
        )
        with closing(Play(schedule, tile, self._pulse)) as play:
            for chunk in play.chunks():
                if play.tile_state.pairings.of_entrants:
                    content = blobs.encode_chunk(chunk)
                    self._unsaved.append({**self._key, "stop": chunk.stop, "content": content})
                    self._unsaved_bytes += len(content)
            return blobs.encode_scores(play.scores())

    def _pulse(self, share: float) -> None:
        if time.monotonic() > self._flushed_at + FLUSH_SECONDS or self._unsaved_bytes > FLUSH_BYTES:
            with self.database.write() as connection:
                self._write(connection, turns_done=int(share * self.batch.turns))
            self._flushed_at = time.monotonic()

    def _write(self, connection: Connection, **values: object) -> None:
        """Update the batch and save its chunks so far, if this is still its latest attempt."""
        if self._unsaved and self.tournament.quota is not None:
            queue.lock_owner(connection, self.tournament.owner_id)
        mine = update(batches).where(self._this_batch(), batches.c.attempt == self.batch.attempt)
        if not connection.execute(mine.values(values)).rowcount:
            raise AbandonedError
        if self._unsaved:
            connection.execute(insert(chunks), self._unsaved)
            self._charge(connection, self._unsaved_bytes)
        self._unsaved, self._unsaved_bytes = [], 0

    def _charge(self, connection: Connection, size: int) -> None:
        quota.charge(connection, self.tournament.owner_id, self.tournament.quota, size)

    def _store(self, content: bytes) -> bool:
        """Says whether this was the last batch, which stays queued until the ranking is in."""
        if len(self._unsaved) > 1:
            # The bulk goes in first, so that the owner's other batches do not wait for it.
            with self.database.write() as connection:
                self._write(connection, turns_done=self.batch.turns)
        with self.database.write() as connection:
            # This is also the owner's lock.
            owner = update(keys).filter_by(id=self.tournament.owner_id)
            connection.execute(owner.values(turns_played=keys.c.turns_played + self.batch.turns))
            counted = (
                update(tournaments)
                .filter_by(id=self.tournament_id)
                .values(
                    batches_left=tournaments.c.batches_left - 1,
                    turns_done=tournaments.c.turns_done + self.batch.turns,
                )
            )
            is_last = connection.scalar(counted.returning(tournaments.c.batches_left)) == 0
            self._write(connection, turns_done=0, state="queued" if is_last else "done")
            connection.execute(insert(scores).values(**self._key, content=content))
            self._charge(connection, len(content))
            if not is_last:
                queue.refill(self.database, connection, self.tournament.account, self.batch.lane)
                signal(connection, self.tournament_id)
        return bool(is_last)

    def _finish(self) -> None:
        layout, read = self.results.layout, self.results.all_scores
        count = len(layout.names)
        with Holding(RANKING_BYTES_A_CELL * count * (count + layout.repetitions)):
            reports = {
                "standings": blobs.encode(rank(layout, read)),
                "payoffs": blobs.encode(None, {"means": mean_payoffs(layout, read())}),
            }
        with self.database.write() as connection:
            queue.lock_owner(connection, self.tournament.owner_id)
            self._write(connection, turns_done=0)
            for name, content in reports.items():
                documents.save(connection, self.tournament_id, name, content)
            self._charge(connection, sum(map(len, reports.values())))
            end(self.database, connection, self.tournament_id, "finished")
