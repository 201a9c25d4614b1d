"""Moves contests on: starts a round, publishes its result, and at the close plays the final.

Each step is worked out from the database alone, outside any transaction, and is committed only if
the contest has not moved meanwhile. So any process may take any step, and may die at any moment.
"""

import logging
from datetime import timedelta
from operator import attrgetter

import numpy as np
from sqlalchemy import ColumnElement, Connection, delete, exists, or_, select, update

from app.engine.planning import WorkLimit
from app.engine.playing.readiness import ENGINE
from app.schemas.contests import Row
from app.services.contests import boards, ranking, records, slow_entries, versions
from app.services.contests.boards import Board, Player
from app.services.contests.records import Record
from app.services.contests.slow_entries import Waiting
from app.services.jobs import queueing
from app.storage import blobs, documents, queue
from app.storage.contest_tables import contests, entries
from app.storage.database import OUTAGES, Database, signal
from app.storage.tables import keys, now, tournaments, workers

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
    # While workers of two releases run side by side, neither takes a quiet contest from the other.
    engine_lives = exists().where(workers.c.engine == contests.c.engine)
    query = select(contests.c.id).where(
        contests.c.phase.in_(("live", "final")),
        contests.c.retry_at.is_(None) | (contests.c.retry_at <= now()),
        or_(
            contests.c.round_id.is_not(None),
            contests.c.closes_at <= now(),
            exists().where(_queued(contests.c.id)),
            contests.c.engine.is_distinct_from(ENGINE) & ~engine_lives,
        ),
        ~in_play,
    )
    return [row.id for row in database.rows(query)]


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
        self.newcomers: list[Player] = []
        self.rivals: list[Player] | None = None
        """Those whom a slow newcomer meets in this round, where it is not everyone."""

    @property
    def _is_replay(self) -> bool:
        """Whether the round is of the entries on the board, and so of all their pairings."""
        held = (self.board.by_id.get(player.id) for player in self.newcomers)
        is_outdated = self.contest.engine != ENGINE
        return all(player and (player.since or (is_outdated and player.stopped)) for player in held)

    def _still_holds(self, connection: Connection) -> bool:
        """Locks the contest."""
        watched = attrgetter(
            "board_version", "round_id", "phase", "closes_at", "engine", "failure_action"
        )
        return watched(records.lock(connection, self.contest.id)) == watched(self.contest)

    def _any_waits(self, connection: Connection) -> bool:
        return bool(connection.scalar(select(exists().where(_queued(self.contest.id)))))

    def _queue(self) -> list[Waiting]:
        """Oldest first."""
        player = entries.c.id, entries.c.name, entries.c.entrant_id, keys.c.name.label("entrant")
        query = select(*player, entries.c.failures, entries.c.seconds, entries.c.met)
        query = query.select_from(entries).outerjoin(keys).where(_queued(self.contest.id))
        return [
            Waiting(
                Player(**{**row._mapping, "met": row.met or {}}),
                row.failures,
                row.seconds,
                has_begun=row.met is not None,
            )
            for row in self.database.rows(query.order_by(entries.c.id))
        ]

    def _players(self, round_id: str | None) -> list[Player]:
        """The board's players by name, with the newcomers among them."""
        played = {"round_id": round_id, "since": self.board.version + 1, "stopped": None}
        new = {player.holder: player.model_copy(update=played) for player in self.newcomers}
        return sorted((self.board.by_holder | new).values(), key=lambda player: player.name)

    def _roster(self) -> list[Player]:
        # The house is listed from the start, but a player joins a roster only by being a newcomer.
        return [player for player in self._players(None) if player.since]

    def _choose_newcomers(self, latest: list[Waiting]) -> None:
        size = len(self.board.players)
        turns = records.rules(self.database, self.contest).turns_a_rival
        if quick := [each for each in latest if self.final or not each.is_slow(size, turns)]:
            # Those of a round that failed play one at a time, which shows whose fault it was.
            suspects = [each for each in quick if each.failures]
            self.newcomers = [each.player for each in suspects[:1] or quick]
        else:
            slow = min(latest, key=lambda each: len(each.player.met) * each.seconds)
            slow.player.met = slow_entries.still_met(self.database, slow.player, self.board)
            self.newcomers = [slow.player]
            self.rivals = slow_entries.unmet(slow.player, self._roster())[: slow.rivals_a_round]

    def start_round(self) -> None:
        contest, waiting = self.contest, self._queue()
        latest = list({each.player.holder: each for each in waiting}.values())
        if contest.status == "closed" and not (self.final or latest):
            self._begin_final()
            return
        if contest.engine != ENGINE:
            everyone = (each for each in self.board.players if each.since or each.stopped)
            self.newcomers = [player.model_copy(update={"met": {}}) for player in everyone]
        elif latest:
            self._choose_newcomers(latest)
        elif not self.final:
            return
        if not self.newcomers or len(self._roster()) < 2 or self.rivals == []:
            self._conclude(self._ranked(self._players(None)), ENGINE)
            return
        try:
            planned = self._plan()
        except OUTAGES:
            raise
        except Exception as error:
            log.exception("a round of the contest %r could not be planned", contest.name)
            self._fail(f"{type(error).__name__}: {error}")
            return
        with self.database.write() as connection:
            if self._still_holds(connection) and not self._is_overtaken(connection, waiting):
                self._enqueue(connection, planned)

    def _is_overtaken(self, connection: Connection, waiting: list[Waiting]) -> bool:
        """Whether an entry has come while a slow one's round was being planned."""
        if not self.rivals:
            return False
        later = exists().where(_queued(self.contest.id), entries.c.id > waiting[-1].player.id)
        return bool(connection.scalar(select(later)))

    def _begin_final(self) -> None:
        """The board's matches are on the live seed, so from here on they are outdated."""
        with self.database.write() as connection:
            # An entry may have been accepted at the last moment.
            if self._still_holds(connection) and not self._any_waits(connection):
                records.change(connection, self.contest.id, phase="final", engine=None)
                # With a failure action, a version would get its place back though it still fails.
                if self.contest.failure_action is None:
                    versions.queue_later(connection, self.contest.id, self.board)

    def _plan(self) -> queueing.Plan:
        database, contest = self.database, self.contest
        roster = self._roster()
        if self.rivals:
            roster = sorted(self.newcomers + self.rivals, key=lambda player: player.name)
        rules = records.rules(database, contest)
        players = [
            records.strategy(database, contest.id, player.id).model_copy(
                update={"name": player.name}
            )
            for player in roster
        ]
        seed = contest.final_seed if self.final else contest.seed
        newcomers = [player.name for player in self.newcomers]
        setup = rules.setup(
            players, seed, newcomers=newcomers, work_limits=self._work_limits(roster)
        )
        planned = queueing.plan(setup, rules.game_name)
        ids = np.array([player.id for player in roster])
        planned.documents["roster"] = blobs.encode(self.newcomers, {"ids": ids})
        if self.rivals:
            planned.documents["rivals"] = blobs.encode([rival.id for rival in self.rivals])
        return planned

    def _work_limits(self, roster: list[Player]) -> dict[str, WorkLimit]:
        """A newcomer that proves slow also stops the round, unless it is known to be."""
        rules, names = records.rules(self.database, self.contest), {p.id: p.name for p in roster}
        watched = set() if self.final or self._is_replay else {each.id for each in self.newcomers}
        query = select(entries.c.id, entries.c.work_limit, entries.c.seconds).where(
            entries.c.contest_id == self.contest.id, entries.c.status.in_(("queued", "active"))
        )
        return {
            names[entry_id]: rules.work_limit(
                limit, seconds if entry_id in watched and seconds < limit else None
            )
            for entry_id, limit, seconds in self.database.rows(query)
            if limit and entry_id in names
        }

    def _enqueue(self, connection: Connection, planned: queueing.Plan) -> None:
        contest = self.contest
        queue.lock_owner(connection, contest.owner_id)
        charged_to = self.newcomers[0].entrant_id if self.rivals else None
        columns = {"contest_id": contest.id, "charged_to": charged_to}
        queueing.enqueue(self.database, connection, planned, contest.owner_id, **columns)
        records.change(connection, contest.id, round_id=planned.id)

    def end_round(self, round_id: str) -> None:
        with self.database.read() as connection:
            outcome = connection.execute(select(tournaments).filter_by(id=round_id)).first()
        if outcome is None or outcome.status in queue.UNFINISHED:
            return
        newcomers = documents.load(self.database, round_id, "roster")[0]
        self.newcomers = [Player(**player) for player in newcomers]
        if outcome.status == "cancelled" and (
            slow := documents.find(self.database, round_id, "slow")
        ):
            with self.database.write() as connection:
                if self._still_holds(connection):
                    player = next(player for player in self.newcomers if player.name == slow)
                    slow_entries.expect_the_worst(connection, self.contest.id, player)
                    self._clear_round(connection, self.board)
        elif outcome.status != "finished":
            self._fail(outcome.error or outcome.status)
        elif outcome.engine != self.contest.engine and not self._is_replay:
            # An upgrade came between the board's matches and these.
            with self.database.write() as connection:
                if self._still_holds(connection):
                    self._clear_round(connection, self.board)
        elif rivals := documents.find(self.database, round_id, "rivals"):
            self.newcomers[0].met |= dict.fromkeys(rivals, round_id)
            self._end_slow_round(round_id, outcome.finished_at - outcome.created_at)
        else:
            self._conclude(self._ranked(self._players(round_id)), outcome.engine)

    def _end_slow_round(self, round_id: str, took: timedelta) -> None:
        """Once it has no rival left, the next step ranks it."""
        (player,) = self.newcomers
        if ranking.has_faults(self.database, round_id):
            board = self._ranked(self._players(None))
            if board.by_id[player.id].stopped:
                self._conclude(board, ENGINE)
                return
        with self.database.write() as connection:
            if self._still_holds(connection):
                slow_entries.record_round(connection, self.contest.id, player, took.total_seconds())
                self._clear_round(connection, self.board)

    def _ranked(self, players: list[Player]) -> Board:
        before = self.board
        board = ranking.following(self.database, self.contest, before, players, before.disqualified)
        # In the final all have met, so a ruling can rank them again.
        stopped = not self.final and slow_entries.with_the_slowest_stopped(board)
        return self._ranked(stopped) if stopped else board

    def _conclude(self, board: Board, engine: str) -> None:
        if failures := versions.turned_away(self.board, board):
            self._turn_away(failures)
        else:
            self._publish(board, engine)

    def _publish(self, board: Board, engine: str) -> None:
        with self.database.write() as connection:
            if self._still_holds(connection):
                if engine != self.contest.engine:
                    slow_entries.forget_rounds(connection, self.contest.id)
                versions.activate(connection, self.contest.id, self.board, self.newcomers)
                self._save(connection, board, engine=engine, error=None)

    def _turn_away(self, failures: dict[int, Row]) -> None:
        """The other newcomers have not met the versions that stay, so they play again.

        They do so at once and alone, or one who kept sending failures would keep them all waiting.
        """
        self.newcomers = [player for player in self.newcomers if player.id not in failures]
        planned = self._plan() if self.newcomers and len(self._roster()) > 1 else None
        # A new version, though no rank moves, wakes whoever waits for the entries.
        board = self._ranked(self.board.players)
        with self.database.write() as connection:
            if self._still_holds(connection):
                versions.mark_failed(connection, self.contest.id, failures)
                self._save(connection, board)
                if planned:
                    self._enqueue(connection, planned)

    def _save(self, connection: Connection, board: Board, **changes: object) -> None:
        """The final is over once no other version is left to try on its seed."""
        versions.queue_earlier(connection, self.contest.id, board)
        slow_entries.queue_again(connection, self.contest.id, board)
        board.final = self.final and not self._any_waits(connection)
        boards.save(connection, self.contest.id, board)
        phase = "finished" if board.final else self.contest.phase
        self._clear_round(connection, board, phase=phase, **changes)

    def _fail(self, reason: str) -> None:
        """A replay is tried until it succeeds. An entry is given up once it has failed alone."""
        contest, ids = self.contest, [player.id for player in self.newcomers]
        theirs = update(entries).filter_by(contest_id=contest.id).where(entries.c.id.in_(ids))
        board = self.board
        if not self._is_replay:
            waiting = {each.player.id: each.failures for each in self._queue()}
            if len(ids) == 1 and waiting.get(ids[0], 0) + 1 >= MOST_FAILURES:
                # A new version, though no rank moves, wakes whoever waits for the entry.
                board = self._ranked([player for player in board.players if player.id not in ids])
        with self.database.write() as connection:
            if not self._still_holds(connection):
                return
            if self._is_replay:
                self._clear_round(connection, board, error=reason, retry_at=now() + RETRY_AFTER)
                return
            connection.execute(theirs.values(failures=entries.c.failures + 1))
            if board is not self.board:
                # The reason may quote another's entry, so it is for the organiser alone.
                connection.execute(theirs.values(status="unplayable", error=reason))
                boards.save(connection, contest.id, board)
            self._clear_round(connection, board)

    def _clear_round(self, connection: Connection, board: Board, **changes: object) -> None:
        """Also deletes the rounds that hold no pairing of the board's or of a slow entry's."""
        records.change(connection, self.contest.id, round_id=None, **changes)
        rounds = delete(tournaments).filter_by(contest_id=self.contest.id)
        kept = board.round_ids | slow_entries.rounds_in_hand(connection, self.contest.id)
        connection.execute(rounds.where(tournaments.c.id.not_in(kept)))


def postpone(database: Database, contest_id: str, reason: str) -> None:
    """After a step that broke, so that it neither spins nor holds up the other contests."""
    with database.write() as connection:
        records.change(connection, contest_id, error=reason, retry_at=now() + RETRY_AFTER)


def drop(database: Database, connection: Connection, contest: Record) -> None:
    """Stop the round in play, so that the next is worked out afresh. The contest must be locked."""
    if contest.round_id:
        queueing.end(database, connection, contest.round_id, "cancelled")
        records.change(connection, contest.id, round_id=None)


def outdate(database: Database, connection: Connection, contest: Record) -> None:
    """Also have all of the board's matches played again."""
    drop(database, connection, contest)
    records.change(connection, contest.id, engine=None)
    signal(connection, queue.CONTESTS)
