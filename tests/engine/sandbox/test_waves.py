"""Matches with programs are played as many at a time as fit, and that changes no result."""

from contextlib import closing

import pytest

from app.engine.planning import Schedule, WorkLimit, tiles
from app.engine.sandbox import OVER_WORK_LIMIT, budgets
from app.engine.sandbox import WorkLimit as StepLimit
from app.engine.sandbox.effort import steps_in_a_match
from app.engine.sandbox.instance import Runtime
from app.errors import InvalidError
from app.local import named, run, setup
from app.pacing import MIB, Task, budget, processors
from app.reports import matches, regret, traces
from tests.engine.sandbox.lockstep import DILEMMA, play, program

COIN = "return random.choice('CD')"


def python(name, body=COIN, top=""):
    return named(name, "python", source=program(body, f"import random\n{top}"))


def everything(results):
    listed = matches.page(results, limit=10_000)
    histories = [matches.history(results, match.id) for match in listed]
    return results.ranking(), listed, histories, regret.page(results)


def run_as_a_task(monkeypatch, played):
    """Also gives the most that was held, and how many interpreters were started."""
    held, instantiate = [], Runtime.instantiate

    def record(*arguments):
        held.append(budget.held)
        return instantiate(*arguments)

    monkeypatch.setattr(Runtime, "instantiate", record)
    with closing(task := Task("owner")), task.running():
        results = run(played)
        assert budget.held == 0
    return results, max(held), len(held)


@pytest.mark.parametrize("conditions", [{"turns": 12}, {"prob_end": 0.1}])
def test_little_memory_changes_no_result(monkeypatch, conditions):
    grower = python("grower", f"memory[len(mine) % 8] = bytes(300_000)\n{COIN}")
    players = [
        named("learner", "hedge", experts=[grower, python("coin"), "grudger"]),
        python("apart", top="kind = type(1)"),
        python("brittle", f"1 / (theirs[-3:] != list('DDD'))\n{COIN}"),
        "random",
    ]
    played = setup(players, noise=0.1, repetitions=4, failure_action="C", **conditions)
    expected = everything(run(played))
    monkeypatch.setattr(budget, "size", 100 * budgets.INSTANCE_OVERHEAD)
    assert everything(run(played)) == expected


def test_a_trace_reaches_the_last_turn_of_a_match_with_a_program():
    results = run(setup([named("learner", "hedge")], [python("coin")], turns=5, repetitions=1))
    assert traces.of(results, matches.page(results)[0].id).turns[-1] == 4


def test_a_large_program_plays_each_match_about_once(monkeypatch):
    large = python("large", top="table = [0] * 2_500_000")
    played = setup([large], ["random", "grudger", "tit-for-tat"], noise=0.05, turns=20)
    results, most_held, started = run_as_a_task(monkeypatch, played)
    assert results.ranking()[0]["status"] == "ok"
    assert most_held < budget.size / 4
    assert started < 2 * 30


def test_large_states_are_not_all_open_at_once(monkeypatch):
    wide = named("wide", "discounted_frequency", window=100_000)
    played = setup([python("coin")], [wide], turns=2, repetitions=600)
    assert 100 * MIB < run_as_a_task(monkeypatch, played)[1] < budget.size / 4


def test_a_match_that_cannot_fit_is_refused():
    experts = [python(f"expert {n}", top="table = bytes(7_000_000)") for n in range(400)]
    schedule = Schedule(setup([named("large", "hedge", experts=experts)]))
    with pytest.raises(InvalidError, match=r"players\[0\].definition: .* 512 MiB of memory"):
        schedule.try_out_programs()


def test_a_program_is_priced_by_its_trial():
    def seconds(body):
        schedule = Schedule(setup([python("p", body)], ["grudger"], turns=90_000, repetitions=1))
        schedule.try_out_programs()
        return sum(tile.seconds for tile in tiles(schedule))

    busy = "for _ in range(7000): pass\nreturn 'C'"
    steps = steps_in_a_match(program(busy), DILEMMA, 100, 1e12) / 100
    assert seconds(busy) == pytest.approx(90_000 * steps * budgets.NANOSECONDS_A_STEP / 1e9, rel=1)
    assert seconds("return 'C'") < 0.2 < 10 < seconds(busy)


def test_the_work_limit_stops_the_same_match_on_the_same_turn_among_any_others():
    source = program("if theirs[:1] == ['D']: sum(range(3000))\nreturn 'C'")
    limit, opponents = StepLimit(200_000, 40), [[0] * 40] * 50 + [[1] * 40] + [[0] * 40] * 9
    together = play(source, opponents, work_limit=limit)
    assert together[50] == play(source, opponents[50:51], [50], work_limit=limit)[0]
    assert [failure and failure.cause for _, failure, _ in together] == (
        [None] * 50 + [OVER_WORK_LIMIT] + [None] * 9
    )


def test_keeping_the_gil_changes_no_result(monkeypatch):
    sources = [program(f"if len(mine) == 3: sum(range({n}))\nreturn 'C'") for n in (10**5, 10**9)]
    expected = [play(each, [[0] * 6] * 2) for each in sources]
    assert [bool(played[0][1]) for played in expected] == [False, True]
    monkeypatch.setattr(processors, "is_shared", True)
    assert [play(each, [[0] * 6] * 2) for each in sources] == expected


def test_a_match_that_lasts_longer_than_expected_may_work_for_longer():
    busy = python("busy", "sum(range(300))\nreturn 'C'")

    def status(nanoseconds):
        limit = WorkLimit(nanoseconds_a_turn=nanoseconds, least_turns=10)
        played = setup([busy], ["grudger"], turns=500, work_limits={"busy": limit})
        return run(played).ranking()[0]["status"]

    assert [status(100_000), status(5_000)] == ["ok", "failed"]
