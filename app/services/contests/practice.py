"""Plays a strategy against the house at once, and stores nothing."""

import secrets
from contextlib import closing
from statistics import fmean

from app import limits
from app.catalogue.names import fold, suggestion
from app.engine.planning.kinds import Named
from app.engine.planning.schedule import Schedule
from app.engine.planning.tiling import Tile
from app.engine.playing.play import Play
from app.engine.results.scores import Chunk, Fault, Scores
from app.engine.results.tape import cut
from app.errors import ConflictError, InvalidError
from app.schemas.contests import NewPractice, Practice, PracticeMatch
from app.schemas.results import Match
from app.services import matches
from app.services.contests import records, vetting
from app.services.contests.records import Record, Rules
from app.services.people.access import Caller
from app.storage.database import Database

MATCH_TURNS = 2_000


def play(database: Database, contest: Record, caller: Caller, request: NewPractice) -> Practice:
    """One match against each opponent, from each seat if the two differ."""
    with database.read() as connection:
        contest.must_admit(connection, caller)
    if not contest.is_run_by(caller):
        contest.must_have_opened()
    rules = records.rules(database, contest)
    house = [records.strategy(database, contest.id, n) for n in _opponents(rules, request)]
    given = Named(name=request.name, definition=request.definition)
    named = vetting.vet(database, contest, caller, rules, given)
    seed = secrets.randbits(53) if request.seed is None else request.seed
    turns = min(rules.turns or MATCH_TURNS, MATCH_TURNS)
    schedule = Schedule(
        rules.setup([named, *house], seed, newcomers=[named.name], turns=turns, repetitions=1)
    )
    everyone = range(len(schedule.entrants))
    with closing(Play(schedule, Tile(everyone, everyone, range(1)))) as playing:
        chunks, scores = list(playing.chunks()), playing.scores()
        played = [
            _report(playing, chunks, scores, pairing, named.name)
            for pairing in range(len(scores.rows))
        ]
    return Practice(seed=seed, score=fmean(match.score for match in played), matches=played)


def _opponents(rules: Rules, request: NewPractice) -> list[int]:
    if not rules.house:
        raise ConflictError("the contest has no house strategies to practise against")
    names = {fold(name): name for name in rules.house}
    if fold(request.name) in names:
        raise InvalidError(f"a house strategy is named {request.name!r}", "name")
    for index, name in enumerate(request.opponents or ()):
        if fold(name) not in names:
            cause = f"the house has no {name!r}{suggestion(name, names)}"
            raise InvalidError(cause, "opponents", index)
    wanted = set(map(fold, request.opponents or rules.house))
    limits.PRACTICE_OPPONENTS.check(len(wanted))
    return [number for number, name in enumerate(names, start=1) if name in wanted]


def _report(
    playing: Play, chunks: list[Chunk], scores: Scores, pairing: int, name: str
) -> PracticeMatch:
    layout, turns = playing.schedule.layout, int(scores.lengths[0])
    row, column = int(scores.rows[pairing]), int(scores.columns[pairing])
    players, totals = (layout.names[row], layout.names[column]), scores.totals[pairing, 0].tolist()
    side = players.index(name)
    match = Match(
        id=row * len(layout.names) + column,
        players=players,
        repetition=0,
        turns=turns,
        totals=(totals[0], totals[1]),
    )
    start = scores.tape_start(pairing, 0)
    history = matches.written(layout, match, 0, cut(chunks, start, start + turns))
    history.experts = (None, history.experts[1]) if side else (history.experts[0], None)
    own = (f for f in scores.faults if (f.row, f.column, f.side) == (row, column, side))
    return PracticeMatch(
        opponent=players[1 - side],
        score=totals[side] / turns,
        opponent_score=totals[1 - side] / turns,
        printed=playing.lockstep.printed(pairing, side),
        fault=next((Fault(**fault.model_dump()) for fault in own), None),
        history=history,
    )
