"""Creates, shows, changes, closes and deletes contests."""

import hmac
import secrets
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import delete, insert, select

from app.catalogue.names import fold
from app.engine.games import Matrix
from app.engine.planning import DEFAULT_TURNS, Named, Schedule, seed_or_drawn, tiles
from app.engine.playing.readiness import ENGINE
from app.engine.strategies.constant import Constant
from app.errors import ConflictError, ForbiddenError, InvalidError, at
from app.fields import repeated
from app.formats.class_list import Student
from app.schemas.contests import Contest, NewContest, Row, Terms
from app.schemas.keys import IssuedKey, Joining
from app.services.contests import boards, records, rounds, submissions, vetting
from app.services.contests.boards import Board, Player
from app.services.contests.records import Record, Rules
from app.services.definitions import references
from app.services.jobs import queueing
from app.services.people import keys
from app.services.people.access import Caller, digest
from app.storage import queue
from app.storage.contest_tables import contests, entries
from app.storage.database import Database, insert_if_new, signal
from app.storage.tables import now, tournaments

LEAST_WORK_SECONDS, WORK_SECONDS_A_TURN = 0.5, 1e-4


def create(database: Database, caller: Caller, request: NewContest) -> Contest:
    keys.must_organise(caller, "create a contest")
    game_name, game = references.game(database, caller, request.game)
    if not isinstance(game, Matrix):
        raise InvalidError("entries play each other, so a contest needs a matrix game", "game")
    with at("house"):
        house = references.resolver(database, caller).roster(request.house)
    conditions = request.conditions() | {"failure_action": request.failure_action}
    if not request.prob_end:
        conditions["turns"] = request.turns or DEFAULT_TURNS
    rules = Rules(game_name=game_name, game=game, house=[h.name for h in house], **conditions)
    seed, final_seed = seed_or_drawn(request.seed), seed_or_drawn()
    _check_house(rules, house, seed)
    _check_rules(rules, seed, final_seed)
    _check_times(request.opens_at, request.closes_at)

    contest_id = secrets.token_hex(12)
    row = _columns({name: getattr(request, name) for name in Terms.model_fields}, rules, None) | {
        "id": contest_id,
        "name": request.name,
        "owner_id": caller.id,
        "seed": seed,
        "final_seed": final_seed,
        # Without it, the seed could be found from its hash by trying every one.
        "final_salt": secrets.token_hex(16),
        "rules": rules.model_dump_json(exclude={"failure_action"}),
        "engine": ENGINE,
    }
    players = [
        Player(id=number, name=name, entrant_id=None, entrant=None)
        for number, name in enumerate(rules.house, start=1)
    ]
    rows = [Row(rank=1, name=name) for name in sorted(rules.house)]
    with database.write() as connection:
        if not insert_if_new(connection, contests, **row):
            raise ConflictError(f"there is already a contest {request.name!r}", "name")
        for number, named in enumerate(house, start=1):
            entry = submissions.columns(contest_id, number, named)
            connection.execute(insert(entries), entry | {"version": 1})
        boards.save(connection, contest_id, Board(version=0, players=players, rows=rows))
        signal(connection, queue.CONTESTS)
    return show(database, records.latest(database, contest_id), caller)


def _check_house(rules: Rules, house: list[Named], seed: int) -> None:
    for index, named in enumerate(house):
        if "\x00" in named.name:
            raise InvalidError("text cannot hold a NUL character", "house", index, "name")
    if repeated(fold(named.name) for named in house) is not None:
        raise InvalidError("two house strategies have the same name", "house")
    if house:
        with vetting.placed("house"):
            schedule = Schedule(rules.setup(house, seed))
            schedule.try_out_programs()
            tiles(schedule)


def _check_rules(rules: Rules, *seeds: int) -> None:
    """Refuse now what would stop a round, or the final, from being played."""
    row, column = ([Named(name=a[0], definition=Constant(play=a[0]))] for a in rules.game.actions)
    for each in seeds:
        tiles(Schedule(rules.setup(row, each, opponents=column)))


def _check_times(opens_at: datetime | None, closes_at: datetime | None) -> None:
    if closes_at and closes_at <= now():
        raise InvalidError("that time has passed", "closes_at")
    if opens_at and closes_at and closes_at <= opens_at:
        raise InvalidError("it must come after opens_at", "closes_at")


def _columns(terms: dict[str, Any], rules: Rules, join_code: str | None) -> dict[str, Any]:
    columns = dict(terms)
    if "joinable" in terms:
        new_code = "-".join(secrets.token_hex(2) for _ in range(3))
        columns["join_code"] = (join_code or new_code) if columns.pop("joinable") else None
    if "work_limit" in terms and terms["work_limit"] is None:
        turns = rules.match_turns * rules.repetitions
        columns["work_limit"] = max(LEAST_WORK_SECONDS, WORK_SECONDS_A_TURN * turns)
    return columns


def show(database: Database, contest: Record, viewer: Caller | None) -> Contest:
    rules, board = records.rules(database, contest), boards.load(database, contest)
    is_organiser, is_over = contest.is_run_by(viewer), contest.phase == "finished"
    with database.read() as connection:
        owner = keys.find(connection, contest.owner_id).name
        left = viewer and submissions.left(connection, contest, viewer)
    # Named one by one, so that a new column is not made public by accident.
    shown = "name description opens_at closes_at allowed_kinds quota work_limit class_name"
    shown += " failure_action revealed public show_names created_at"
    return Contest(
        **{name: getattr(contest, name) for name in shown.split()},
        **rules.conditions(),
        owner=owner,
        status=contest.status,
        game=rules.game_name,
        game_definition=rules.game.model_dump(),
        house=rules.house,
        joinable=contest.join_code is not None,
        join_code=contest.join_code if is_organiser else None,
        entrant_count=sum(row.entry_id is not None for row in board.rows),
        submissions_left=left,
        seed=contest.seed if is_organiser or is_over else None,
        final_hash=digest(f"{contest.final_seed}:{contest.final_salt}"),
        final_seed=contest.final_seed if is_over else None,
        final_salt=contest.final_salt if is_over else None,
        error=contest.error if is_organiser else None,
    )


def recent(
    database: Database, viewer: Caller | None, start: int, limit: int, mine: bool = False
) -> Iterator[Contest]:
    """Newest first."""
    query = records.RECORDS.where(records.visible_to(viewer))
    if mine:
        query = query.where(contests.c.owner_id == (viewer and viewer.id))
    query = query.order_by(contests.c.created_at.desc(), contests.c.id)
    for row in database.rows(query.offset(start).limit(limit)):
        yield show(database, Record(*row), viewer)


def change(database: Database, contest: Record, caller: Caller, request: Terms) -> Contest:
    contest.must_be_run_by(caller, "change it")
    terms = {name: getattr(request, name) for name in request.model_fields_set}
    rules = records.rules(database, contest)
    with database.write() as connection:
        contest = records.lock(connection, contest.id)
        times = {name: getattr(contest, name) for name in ("opens_at", "closes_at")}
        if (new_times := {name: terms.get(name, was) for name, was in times.items()}) != times:
            contest.must_not_have_closed()
            _check_times(**new_times)
        if terms.get("failure_action", contest.failure_action) != contest.failure_action:
            contest.must_not_have_closed()
            changed = rules.model_copy(update={"failure_action": request.failure_action})
            _check_rules(changed, contest.seed)
            rounds.outdate(database, connection, contest)
        if terms:
            records.change(connection, contest.id, **_columns(terms, rules, contest.join_code))
    return show(database, records.latest(database, contest.id), caller)


def close(database: Database, contest: Record, caller: Caller) -> None:
    """Close it now, unless it has closed already."""
    contest.must_be_run_by(caller, "close it")
    with database.write() as connection:
        if records.lock(connection, contest.id).status in ("scheduled", "open"):
            records.change(connection, contest.id, closes_at=now())
            signal(connection, queue.CONTESTS)


def remove(database: Database, contest: Record, caller: Caller) -> None:
    contest.must_be_run_by(caller, "delete it")
    with database.write() as connection:
        connection.execute(select(contests.c.id).filter_by(id=contest.id).with_for_update())
        if round_id := records.lock(connection, contest.id).round_id:
            queueing.end(database, connection, round_id, "cancelled")
        connection.execute(delete(tournaments).filter_by(contest_id=contest.id))
        connection.execute(delete(contests).filter_by(id=contest.id))
        signal(connection, contest.id)
    database.give_back_space()


def join(database: Database, contest: Record, request: Joining) -> IssuedKey:
    """A key in the contest's class, or if it has none, in a class of the contest's name."""
    code = contest.join_code
    if code is None or not hmac.compare_digest(digest(fold(request.code)), digest(fold(code))):
        raise ForbiddenError("that is not the contest's join code", "code")
    contest.must_not_have_closed()
    with database.write() as connection:
        class_name = contest.class_name or contest.name
        made = keys.enrol(connection, contest.owner_id, class_name, [Student(request.name)])
    if not made.keys:
        cause = "someone has that name already; if it is you, ask the organiser for a new key"
        raise ConflictError(cause, "name")
    return made.keys[0]
