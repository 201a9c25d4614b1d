from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from app.engine.sandbox import FAILED, FIRST, IDLE, GameView, Payload, Program, Room
from app.engine.sandbox.instance import Runtime
from tests.engine.sandbox.lockstep import DILEMMA, play, play_as_if_alone, program, random_opponents

TIT_FOR_TAT = program("return theirs[-1] if theirs else 'C'")


@pytest.fixture
def instances(monkeypatch):
    """Every interpreter that is started."""
    started, instantiate = [], Runtime.instantiate

    def record(*arguments):
        started.append(instantiate(*arguments))
        return started[-1]

    monkeypatch.setattr(Runtime, "instantiate", record)
    return started


def test_a_file_saved_on_windows_is_read_as_python_would():
    source = "\ufeff" + TIT_FOR_TAT.replace("\n", "\r\n").replace("    ", "\t")
    assert play(source, [[1, 0, 0]]) == [([0, 1, 0], None, "")]


def test_matches_pause_and_end_independently():
    opponents = [moves[: 1 + match % 9] for match, moves in enumerate(random_opponents(140, 9))]
    results = play(TIT_FOR_TAT, opponents, pause=0.3)
    assert results == [([0, *moves[:-1]], None, "") for moves in opponents]


def test_a_large_game_with_any_names():
    actions = tuple(f"é\0{index}" for index in range(256))
    their_actions = tuple(f"😀{index}" for index in range(256))
    payoffs = tuple(tuple(float(a == 255 - b) for b in range(256)) for a in range(256))
    source = program("""
        print(game.noise, game.turns)
        last = theirs[-1] if theirs else game.their_actions[0]
        return max(game.actions, key=lambda action: game.payoff(action, last))
    """)
    game = GameView(actions, their_actions, payoffs, 0.25, None)
    assert play(source, [[255, 100, 0], [3, 4]], game=game) == [
        ([255, 0, 155], None, "0.25 None\n" * 3),
        ([255, 252], None, "0.25 None\n" * 2),
    ]


def test_a_late_error_fails_one_match_and_keeps_the_last_turns():
    source = program("""
        if len(mine) == 250:
            print("here")
            1 / theirs.count("C")
        return "C"
    """)
    (moves, failure, printed), survivor = play(source, [[1] * 260, [0] * 260])
    assert (len(moves), failure.turn, failure.line) == (250, 250, 4)
    assert failure.cause == "ZeroDivisionError: division by zero"
    assert (failure.mine, failure.theirs, printed) == (["C"] * 200, ["D"] * 200, "here\n")
    assert survivor == ([0] * 260, None, "here\n")


@pytest.mark.parametrize("source", [program("return 2"), "def (", "1 / 0"])
def test_a_match_fails_when_it_first_moves_and_stays_failed(source):
    with Program(Payload(source, DILEMMA), [1, 2]) as entrant:
        assert entrant.moves(*np.array([[FIRST, IDLE]] * 2))[0] == FAILED
        assert list(entrant.failures) == [0]
        assert entrant.moves(*np.array([[0, FIRST]] * 2)).tolist() == [FAILED, FAILED]
        assert [failure.turn for failure in entrant.failures.values()] == [0, 0]


def test_random_follows_the_seed_of_the_match():
    source = program(
        """
        print(random.random(), random.Random().random(), choice(range(10**9)))
        random.seed()
        return random.choice("CD")
        """,
        "import random\nfrom random import choice",
    )
    play_as_if_alone(source, random_opponents(3, 5))
    first, same, other = play(source, [[0] * 5] * 3, [2**64 - 1, 2**64 - 1, 7])
    assert first == same
    assert len(set(first[2].split() + other[2].split())) == 30


ORDINARY = program(
    """
    tally = memory.setdefault("tally", Tally())
    tally.seen += 1
    LOG.append(Point(len(mine), Fraction(1, 2)))
    strategy.calls = getattr(strategy, "calls", 0) + 1
    try:
        common = Counter(theirs).most_common(1)[0][0]
    except Exception as error:
        common = type(error).__name__[:0] or "C"
    assert tally.seen == len(LOG) == strategy.calls == len(mine) + 1
    f"{tally} {LOG[-1]}" + "{:.2f}".format(statistics.mean([1, math.pi]))
    return Noisy(0.1).choose(common) if common is not None else "C"
    """,
    """
    import math, random, statistics
    from collections import Counter, deque, namedtuple
    from dataclasses import dataclass, field
    from fractions import Fraction
    from functools import lru_cache
    from typing import List, Optional

    LOG: List[Optional[int]] = deque()
    Point = namedtuple("Point", "x y")

    @dataclass
    class Tally:
        seen: int = 0
        notes: List[str] = field(default_factory=list)

    class Chooser:
        def __init__(self, rate):
            self._rate = rate

    class Noisy(Chooser):
        def __init__(self, rate):
            super().__init__(rate)

        def choose(self, move):
            return flip(move) if random.random() < self._rate else move

    @lru_cache
    def flip(move):
        return "D" if move == "C" else "C"

    if __name__ == "__main__":
        raise SystemExit
    """,
)


def test_an_ordinary_program_shares_one_interpreter(instances):
    assert [failure for _, failure, _ in play_as_if_alone(ORDINARY, [[0, 1, 1]] * 4)] == [None] * 4
    instances.clear()
    with Program(Payload(ORDINARY, DILEMMA), range(8)) as entrant:
        for last in (FIRST, 0, 1):
            entrant.moves(*np.full((2, 8), last))
        assert (len(instances), entrant.failures) == (1, {})


def test_every_offered_module_works():
    source = program(
        """
        assert json.loads(json.dumps([re.sub(r"(?i)\\w", "x", "é")])) == ["x"]
        assert decimal.Decimal("0.1") * 3 == decimal.Decimal("0.3")
        assert isinstance(fractions.Fraction(1), numbers.Rational)
        assert isinstance(collections.deque(), collections.abc.MutableSequence)
        assert copy.deepcopy([Move.C, array.array("i", [1])])[0] in {Move.C}
        assert statistics.NormalDist().samples(1) and statistics.stdev([1, 2]) > 0
        assert typing.get_type_hints(describe.registry[int]) == {"value": int}
        assert string.Template("$a").substitute(a=describe(1)) == "int"
        assert operator.attrgetter("real")(cmath.sqrt(4)) == heapq.nlargest(1, [2])[0]
        return Move.C.name
        """,
        """
        import abc, array, bisect, cmath, collections.abc, copy, decimal, enum, fractions
        import functools, heapq, itertools, json, numbers, operator, re, statistics, string, typing
        class Move(enum.Enum):
            C = enum.auto()
        class Plays(typing.Protocol):
            @abc.abstractmethod
            def move(self): ...
        describe = functools.singledispatch(lambda value: "other")
        @describe.register
        def _(value: int):
            return "int"
        """,
    )
    assert play_as_if_alone(source, [[0, 1]] * 2) == [([0, 0], None, "")] * 2


def test_short_memory_changes_no_result_and_keeps_no_interpreter(instances):
    opponents = random_opponents(3, 6)
    expected = play(ORDINARY, opponents)
    assert play(ORDINARY, opponents, room=Room(0)) == expected
    with Program(Payload(TIT_FOR_TAT, DILEMMA), range(3), Room(0)) as entrant:
        entrant.moves(*np.full((2, 3), FIRST))
        assert all(instance._context is None for instance in instances)


def test_programs_play_in_several_threads_at_once():
    def outcome(turn):
        source = program(f"print({turn})\nreturn 'D' if len(mine) < {turn} else None")
        return play(source, random_opponents(4, 60))

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(outcome, range(40, 48))) == list(map(outcome, range(40, 48)))
