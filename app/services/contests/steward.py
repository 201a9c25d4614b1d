"""Moves contests on: starts a round, publishes its result, and at the close plays the final.

Each step is worked out from the database alone, outside any transaction, and is committed only if
the contest has not moved meanwhile. So any process may take any step, and may die at any moment.
"""

import logging
from datetime import timedelta

import numpy as np
from sqlalchemy import ColumnElement, Connection, delete, exists, or_, select, update
from sqlalchemy.exc import SQLAlchemyError

from app.services import queueing
from app.services.contests import boards, ranking, records
from app.services.contests.boards import Board, Seat
from app.services.contests.records import Record
from app.storage import blobs, documents, queue
from app.storage.contest_tables import contests, entries
from app.storage.database import Database
from app.storage.tables import keys, now, tournaments

log = logging.getLogger(__name__)

MOST_FAILURES = 3
RETRY_AFTER = timedelta(seconds=10)


def _queued(contest_id: str | ColumnElement[str]) -> ColumnElement[bool]:
    return (entries.c.contest_id == contest_id) & (entries.c.status == "queued")


def due(database: Database) -> list[str]:
    """The contests that have a step to take."""
    in_play = exists().where(
        tournaments.c.id == contests.c.round_id, tournaments.c.status.in_(queue.UNFINISHED)
    )
    query = select(contests.c.id).where(
        contests.c.phase.in_(("live", "final")),
        contests.c.retry_at.is_(None) | (contests.c.retry_at <= now()),
        or_(
            contests.c.round_id.is_not(None),
            contests.c.closes_at <= now(),
            exists().where(_queued(contests.c.id)),
        ),
        ~in_play,
    )
    with database.read() as connection:
        return list(connection.scalars(query))


def advance(database: Database, contest_id: str) -> None:
    contest = records.latest(database, contest_id)
    step = _Step(database, contest)
    if contest.round_id:
        step.end_round(contest.round_id)
    elif contest.phase != "finished":
        step.start_round()


class _Step:
    def __init__(self, database: Database, contest: Record) -> None:
        self.database, self.contest = database, contest
        self.board = boards.load(database, contest)
        self.final = contest.phase == "final"
        self.newcomers: list[Seat] = []

    def _still_holds(self, connection: Connection) -> bool:
        """Locks the contest."""
        was, current = self.contest, records.lock(connection, self.contest.id)
        if (current.board_version, current.round_id) != (was.board_version, was.round_id):
            return False
        if not self.final:
            return current.phase == "live"
        # An entry may have been accepted at the last moment, or the deadline moved.
        waiting = connection.scalar(select(exists().where(_queued(was.id))))
        return current.status == "closed" and not waiting

    def _queue(self) -> list[tuple[Seat, int]]:
        """The entries that wait, oldest first, each with the rounds that have failed with it."""
        seat = entries.c.id, entries.c.name, entries.c.entrant_id, keys.c.name.label("entrant")
        query = select(*seat, entries.c.failures).select_from(entries).outerjoin(keys)
        with self.database.read() as connection:
            rows = connection.execute(query.where(_queued(self.contest.id)).order_by(entries.c.id))
            return [(Seat(**row._mapping), row.failures) for row in rows]

    def _seats(self, round_id: str | None) -> list[Seat]:
        """The board's seats by name, once the newcomers have taken theirs."""
        played = {"round_id": round_id, "since": self.board.version + 1}
        new = {seat.holder: seat.model_copy(update=played) for seat in self.newcomers}
        return sorted((self.board.by_holder | new).values(), key=lambda seat: seat.name)

    def start_round(self) -> None:
        contest, waiting = self.contest, self._queue()
        latest = list({seat.holder: (seat, failures) for seat, failures in waiting}.values())
        if not latest and contest.status != "closed":
            return
        self.final = not latest
        # Those of a round that failed play one at a time, which shows whose fault it was.
        suspects = [seat for seat, failures in latest if failures]
        self.newcomers = suspects[:1] or [seat for seat, _ in latest] or self.board.seats
        # The house is listed from the start, but a seat joins a roster only by being a newcomer.
        roster = [seat for seat in self._seats(None) if seat.since]
        if len(roster) < 2:
            self._publish(None)
            return
        try:
            planned = self._plan(roster)
        except SQLAlchemyError:
            raise
        except Exception as error:
            log.exception("a round of the contest %r could not be planned", contest.name)
            self._fail(f"{type(error).__name__}: {error}")
            return
        with self.database.write() as connection:
            if self._still_holds(connection):
                queue.lock_owner(connection, contest.owner_id)
                queueing.enqueue(
                    self.database, connection, planned, contest.owner_id, contest_id=contest.id
                )
                phase = "final" if self.final else "live"
                records.change(connection, contest.id, round_id=planned.id, phase=phase)

    def _plan(self, roster: list[Seat]) -> queueing.Plan:
        database, contest = self.database, self.contest
        rules = records.rules(database, contest.id)
        setup = rules.setup(
            [records.strategy(database, contest.id, seat.id) for seat in roster],
            contest.final_seed if self.final else contest.seed,
            newcomers=[seat.name for seat in self.newcomers],
        )
        planned = queueing.plan(setup, rules.game_name)
        ids = np.array([seat.id for seat in roster])
        planned.documents["roster"] = blobs.encode(self.newcomers, {"ids": ids})
        return planned

    def end_round(self, round_id: str) -> None:
        query = select(tournaments.c.status, tournaments.c.error).filter_by(id=round_id)
        with self.database.read() as connection:
            outcome = connection.execute(query).first()
        if outcome is None or outcome.status in queue.UNFINISHED:
            return
        newcomers = documents.load(self.database, round_id, "roster")[0]
        self.newcomers = [Seat(**seat) for seat in newcomers]
        if outcome.status == "finished":
            self._publish(round_id)
        else:
            self._fail(outcome.error or outcome.status)

    def _ranked(self, seats: list[Seat]) -> Board:
        board = self.board
        return ranking.following(
            self.database, self.contest.id, board, seats, board.disqualified, self.final
        )

    def _publish(self, round_id: str | None) -> None:
        board = self._ranked(self._seats(round_id))
        ours = update(entries).filter_by(contest_id=self.contest.id)
        # One that was overtaken while it waited is replaced without having played.
        later = entries.alias()
        outdated = entries.c.status.in_(("queued", "active")) & exists().where(
            later.c.contest_id == entries.c.contest_id,
            later.c.entrant_id == entries.c.entrant_id,
            later.c.id > entries.c.id,
            later.c.status == "active",
        )
        with self.database.write() as connection:
            if self._still_holds(connection):
                new = entries.c.id.in_([seat.id for seat in self.newcomers])
                connection.execute(ours.where(new).values(status="active"))
                entrants = entries.c.entrant_id.in_([seat.entrant_id for seat in self.newcomers])
                connection.execute(ours.where(entrants, outdated).values(status="replaced"))
                boards.save(connection, self.contest.id, board)
                phase = "finished" if self.final else "live"
                self._clear_round(connection, board, phase=phase, error=None)

    def _fail(self, reason: str) -> None:
        """The final is tried until it succeeds. An entry is given up once it has failed alone."""
        contest, ids = self.contest, [seat.id for seat in self.newcomers]
        theirs = update(entries).filter_by(contest_id=contest.id).where(entries.c.id.in_(ids))
        board = self.board
        if not self.final:
            waiting = {seat.id: failures for seat, failures in self._queue()}
            if len(ids) == 1 and waiting.get(ids[0], 0) + 1 >= MOST_FAILURES:
                # A new version, though no rank moves, wakes whoever waits for the entry.
                board = self._ranked([seat for seat in board.seats if seat.id not in ids])
        with self.database.write() as connection:
            if not self._still_holds(connection):
                return
            if self.final:
                retry = {"phase": "final", "error": reason, "retry_at": now() + RETRY_AFTER}
                self._clear_round(connection, board, **retry)
                return
            connection.execute(theirs.values(failures=entries.c.failures + 1))
            if board is not self.board:
                # The reason may quote another's entry, so it is for the organiser alone.
                connection.execute(theirs.values(status="unplayable", error=reason))
                boards.save(connection, contest.id, board)
            self._clear_round(connection, board)

    def _clear_round(self, connection: Connection, board: Board, **changes: object) -> None:
        """Also deletes the rounds that hold none of the board's pairings."""
        records.change(connection, self.contest.id, round_id=None, **changes)
        rounds = delete(tournaments).filter_by(contest_id=self.contest.id)
        connection.execute(rounds.where(tournaments.c.id.not_in(board.round_ids)))


def postpone(database: Database, contest_id: str, reason: str) -> None:
    """After a step that broke, so that it neither spins nor holds up the other contests."""
    with database.write() as connection:
        records.change(connection, contest_id, error=reason, retry_at=now() + RETRY_AFTER)
