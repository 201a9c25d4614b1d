"""Plays a strategy against the house at once, and stores nothing."""

from statistics import fmean

from app import limits
from app.catalogue.names import fold, suggestion
from app.engine.planning import Named, seed_or_drawn
from app.errors import ConflictError, InvalidError
from app.local import MemoryResults, run
from app.reports import matches
from app.reports.matches import Match
from app.schemas.contests import NewPractice, Practice, PracticeMatch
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
    named, _ = vetting.vet(database, contest, caller, rules, given)
    seed = seed_or_drawn(request.seed)
    turns = min(rules.turns or MATCH_TURNS, MATCH_TURNS)
    work_limits = {named.name: rules.work_limit(contest.work_limit)}
    setup = rules.setup(
        [named, *house],
        seed,
        newcomers=[named.name],
        turns=turns,
        repetitions=1,
        work_limits=work_limits,
    )
    results = run(setup, prints_of=named.name)
    every_match = matches.listed(results, results.layout.pairings)
    played = [_report(results, match, match.players.index(named.name)) for match in every_match]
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


def _report(results: MemoryResults, match: Match, side: int) -> PracticeMatch:
    history = matches.history(results, match.id)
    history.experts = (None, history.experts[1]) if side else (history.experts[0], None)
    scores = [(total or 0.0) / match.turns for total in match.totals]
    return PracticeMatch(
        opponent=match.players[1 - side],
        score=scores[side],
        opponent_score=scores[1 - side],
        printed=results.printed.get(match.id, ""),
        fault=match.faults[side] if match.faults else None,
        history=history,
    )
