"""The checks that an entry gets before it is accepted, and the mark of its behaviour."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from app import limits
from app.engine.definitions import Blueprint, Strategy
from app.engine.games import SeatView
from app.engine.planning import ENGINE_VERSION, Named, Schedule, Setup
from app.engine.sandbox import NANOSECONDS_A_STEP
from app.engine.sandbox.effort import steps_in_a_match
from app.engine.strategies.constant import Constant
from app.engine.strategies.cycle import Cycle
from app.engine.strategies.python import Python, game_view, try_out
from app.errors import ArenaError, InvalidError, at
from app.local import run
from app.reports import matches
from app.services.contests.records import Record, Rules
from app.services.definitions import references
from app.services.people.access import Caller
from app.storage.database import Database

PROBE_TURNS = 500


@contextmanager
def placed(*place: str) -> Iterator[None]:
    """Say a refusal's place in terms of the request, and not of the tournament made from it."""
    try:
        yield
    except ArenaError as error:
        if error.place[:1] == ("players",):
            error.place = (*place, *error.place[1 if place else 2 :])
        raise


def vet(
    database: Database, contest: Record, caller: Caller, rules: Rules, given: Named
) -> tuple[Named, float]:
    """The entry with its experts resolved, and the seconds that it takes against one opponent."""
    named = references.resolver(database, caller).entrant(given)
    with at("definition"):
        limits.ENTRY_BYTES.check(len(named.model_dump_json()))
    check_kinds(contest, named)
    with placed():
        schedule = Schedule(rules.setup([named], seed=0))
    nanoseconds, turns = 0.0, rules.match_turns * rules.repetitions
    with at("definition"):
        for side in dict.fromkeys(schedule.sides):
            limits.ENTRY_BYTES.check(side.view.built.bytes)
            limits.ENTRY_PROGRAMS.check(len(side.blueprints[0].programs))
            allowed = 1e9 * contest.work_limit / turns - nanoseconds
            nanoseconds += _nanoseconds(side.blueprints[0], side.view, rules, allowed)
            if (seconds := nanoseconds * turns / 1e9) > contest.work_limit:
                raise InvalidError(
                    f"it is too slow: its matches against one opponent would take at least "
                    f"{seconds:.3g} s, and the contest's work_limit is {contest.work_limit:.3g} s"
                )
    return named, seconds


def check_kinds(contest: Record, named: Named) -> None:
    if (allowed := contest.allowed_kinds) is not None:
        for place, strategy in named.definition.walk(("definition",)):
            if strategy.kind not in allowed:
                cause = f"the contest allows {', '.join(allowed)}, and not {strategy.kind}"
                raise InvalidError(cause, *place, "kind")


def _nanoseconds(blueprint: Blueprint, view: SeatView, rules: Rules, allowed: float) -> float:
    """A program's cost cannot be told from its text, so it plays a few matches."""
    nanoseconds, turns = blueprint.nanoseconds, round(rules.match_turns)
    for _, source in blueprint.programs:
        limits.PROGRAM_TURNS.check(rules.longest_turns)
        try_out(source, view)
        enough = (allowed - nanoseconds) * turns / NANOSECONDS_A_STEP
        steps = steps_in_a_match(source, game_view(view), turns, enough)
        nanoseconds += steps * NANOSECONDS_A_STEP / turns
    return nanoseconds


def _probes(view: SeatView) -> list[Named]:
    """Opponents that keep to one action, that mostly do, and that mix them all."""
    actions = view.actions
    even = 1 / len(actions)
    probes: list[Strategy] = [Cycle(play="*"), Constant(play=dict.fromkeys(actions, even))]
    for action in actions[:2]:
        mostly = {other: 0.2 * even + 0.8 * (other == action) for other in actions}
        probes += [Constant(play=action), Constant(play=mostly)]
    return [Named(name=f"probe {index}", definition=probe) for index, probe in enumerate(probes)]


def _trials(rules: Rules, strategy: Strategy, turns: int) -> Iterator[Setup]:
    """Against fixed opponents from each seat, under one name and so with the same luck."""
    entry, (row, column) = [Named(name="entry", definition=strategy)], rules.game.views()
    rosters = [(entry, _probes(column))] + ([] if row is column else [(_probes(row), entry)])
    # A vanishing chance of an end keeps the length from programs, as the contest does.
    conditions = {"turns": turns, "prob_end": rules.prob_end and 1e-20, "repetitions": 1}
    for players, opponents in rosters:
        yield rules.setup(players, seed=0, opponents=opponents, **conditions)


def try_at_full_length(rules: Rules, strategy: Strategy, work_limit: float) -> None:
    """Refuse an entry with a program that fails in a match as long as the contest's."""
    if not any(isinstance(each, Python) for _, each in strategy.walk()):
        return
    for setup in _trials(rules, strategy, min(rules.longest_turns, limits.TURNS.most)):
        limited = setup.model_copy(update={"work_limits": {"entry": rules.work_limit(work_limit)}})
        played = matches.page(run(limited, histories=False))
        if faults := [fault for match in played for fault in match.faults or () if fault]:
            fault = min(faults, key=lambda each: each.turn)
            where = f"line {fault.line}: " if fault.line else ""
            cause = f"the program failed its trial on turn {fault.turn}: {where}{fault.cause}"
            raise InvalidError(cause, "definition", fault=fault.model_dump())


def behaviour(rules: Rules, strategy: Strategy) -> str:
    """A hash of its first moves in the trials, and the engine that played them."""
    moves = hashlib.sha256()
    for results in map(run, _trials(rules, strategy, min(round(rules.match_turns), PROBE_TURNS))):
        for match in matches.page(results):
            played = matches.stretch(results, match.id)
            moves.update(played.actions(0).tobytes() + played.actions(1).tobytes())
    return f"{ENGINE_VERSION}:{moves.hexdigest()}"


def is_current(behaviour: str) -> bool:
    return behaviour.startswith(f"{ENGINE_VERSION}:")
