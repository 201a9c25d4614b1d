"""A program plays as it does in plain Python, when each call there is given copies of the lists."""

import random
import subprocess
import sys
from types import SimpleNamespace

import pytest

from app import limits
from app.engine.sandbox.effort import steps_in_a_match
from tests.engine.sandbox.lockstep import DILEMMA, play, play_as_if_alone, program, random_opponents

KEPT_HISTORY = program("""
    news = theirs[len(memory.get("seen", [])) :]
    memory["seen"] = theirs
    memory.setdefault("log", []).append(len(news))
    return "D" if "D" in news else "C"
""")
RECURSIVE = program(
    'return "D" if 2 * defections(theirs) > len(theirs) else "C"',
    """
    def defections(moves):
        return 0 if not moves else (moves[0] == "D") + defections(moves[1:])
    """,
)
Q_LEARNER = program(
    "return agent.step(mine, theirs, game)",
    """
    import random
    from collections import defaultdict
    class Agent:
        def __init__(self):
            self.values, self.rate, self.last = defaultdict(lambda: [0.0, 0.0]), 0.5, None
        def step(self, mine, theirs, game):
            self.history, state, order = theirs, tuple(theirs[-2:]), [0, 1]
            if self.last:
                aim = game.payoff(mine[-1], theirs[-1]) + 0.9 * max(self.values[state])
                self.last[0][self.last[1]] += 0.1 * (aim - self.last[0][self.last[1]])
            self.rate *= 0.99
            random.shuffle(order)
            if random.random() > self.rate:
                order.sort(key=lambda action: self.values[state][action])
            self.last = self.values[state], order.pop()
            return "CD"[self.last[1]]
    agent = Agent()
    """,
)
STUDENTS = {
    "kept history": KEPT_HISTORY,
    "kept history without a log": KEPT_HISTORY.replace(".append(len(news))", ""),
    "recursive": RECURSIVE,
    "q-learner": Q_LEARNER,
    "keeps every list": program("""
        memory[len(mine)] = theirs
        assert type(mine) is list and all(len(kept) == turn for turn, kept in memory.items())
        return memory[len(mine) // 2][-1] if len(mine) > 1 else "C"
    """),
    "keeps an iterator": program("""
        left, memory["rest"] = list(memory.get("rest", ())), iter(theirs)
        return "CD"[left.count("D") % 2]
    """),
    "keeps a closure": program("""
        count, memory["count"] = memory.get("count", int)(), lambda: len(theirs)
        return "CD"[count % 2]
    """),
    "keeps a zip": program("""
        pairs, memory["pairs"] = list(memory.get("pairs", ())), zip(mine, theirs)
        return "CD"[len(pairs) % 2]
    """),
    "changes an old list": program("""
        old, memory["old"] = memory.get("old", []), theirs
        old.reverse()
        return "CD"[(theirs[:3] + old[:1]).count("D") % 2]
    """),
    "looks ahead": program("""
        theirs.append("D")
        mine += ["C", "C"]
        return "CD"[(theirs.count("D") + len(mine)) % 3 == 0]
    """),
    "enum": program(
        "return Move.D if theirs and Move(theirs[-1]) is Move.D else Move.C",
        "from enum import Enum\nclass Move(str, Enum):\n    C = 'C'\n    D = 'D'",
    ),
    "dataclass": program(
        """
        tally = memory.setdefault("tally", Tally())
        tally.recent.extend(theirs[-1:])
        return "D" if tally.recent.count("D") >= tally.patience else "C"
        """,
        """
        from collections import deque
        from dataclasses import dataclass, field
        @dataclass
        class Tally:
            patience: int = 2
            recent: deque = field(default_factory=lambda: deque(maxlen=3))
        """,
    ),
    "generator": program(
        "return plan.send(theirs[-1] if theirs else None)",
        """
        def punish():
            while True:
                if (yield "C") == "D":
                    yield "D"
                    yield "D"
        plan = punish()
        """,
    ),
    "patterns": program(
        """
        text = "".join(theirs)
        follow = Counter(re.findall("(?<={})(.)".format(text[-2:]), text))
        return json.loads(json.dumps(follow.most_common(1) or [["C"]]))[0][0]
        """,
        "import json, re\nfrom collections import Counter",
    ),
    "statistics": program(
        """
        scores = [game.payoff(*pair) for pair in zip(mine, theirs)][-9:] or [3]
        return random.choices("CD", [statistics.mean(scores) + 1, math.exp(random.gauss(0, 1))])[0]
        """,
        "import math, random, statistics",
    ),
    "planner": program(
        "return best(theirs[-1] if theirs else 'C', len(mine) % 5)[1]",
        """
        from functools import lru_cache
        PAYS = {"CC": 3, "CD": 0, "DC": 5, "DD": 1}
        @lru_cache(None)
        def best(last, left):
            return max((PAYS[a + last] + (left and best(a, left - 1)[0]), a) for a in "CD")
        """,
    ),
}


def in_plain_python(source, their_moves, seed):
    game = SimpleNamespace(payoff=lambda a, b: DILEMMA.payoffs["CD".index(a)]["CD".index(b)])
    scope, memory, mine, theirs = {}, {}, [], ["CD"[move] for move in their_moves]
    random.seed(seed)
    exec(source, scope)
    for turn in range(len(theirs)):
        move = scope["strategy"](["CD"[each] for each in mine], theirs[:turn], memory, game)
        mine.append("CD".index(move))
    return mine


def assert_plays_as_in_plain_python(source, opponents):
    assert [result[:2] for result in play_as_if_alone(source, opponents)] == [
        (in_plain_python(source, moves, seed), None) for seed, moves in enumerate(opponents)
    ]


@pytest.mark.parametrize("name", STUDENTS)
@pytest.mark.parametrize("unrelated", ["", "\nunused = globals"])
def test_a_student_program_plays_the_same_moves(name, unrelated):
    assert_plays_as_in_plain_python(
        STUDENTS[name] + unrelated, [*random_opponents(1, 200), [1] * 80]
    )


@pytest.mark.parametrize(
    "change",
    [
        "theirs.clear()",
        "theirs.insert(0, theirs.pop())",
        "theirs[0] = 'X'",
        "theirs[0] += 'X'",
        "del theirs[:2]",
        "for theirs[0] in 'X': pass",
        "theirs *= 0; theirs += 'X' * len(mine)",
        "theirs.pop(); mine.append('X')",
        "theirs.append('X'); theirs.reverse()",
        "[theirs][0].sort()",
        "list.sort(theirs)",
        "(theirs or []).sort()",
        "def any(moves): moves.sort()\nany(theirs)",
        "class A:\n    def __eq__(_, moves): moves.sort()\ntheirs == A()",
        "list.sort(*[theirs])",
        "change = theirs.sort; change()",
        "theirs.__init__('X' * len(mine))",
        "getattr(theirs, 'sort')()",
        "getattr(theirs, 'so' + 'rt')()",
        "eval('theirs.sort()')",
        "match theirs:\n    case list(sort=change): change()",
        "import random; random.Random(1).shuffle(x=theirs)",
        "from random import shuffle as mix; mix(theirs)",
        "import heapq; list(map(heapq.heapify, [theirs]))",
        "from bisect import insort; insort(theirs, 'A')",
        "import operator; operator.methodcaller('sort')(theirs)",
        "import collections; collections.ChainMap(theirs)[0] = 'X'",
        "import typing; typing.sys.modules['operator'].methodcaller('sort')(theirs)",
        "import copy\nclass A:\n"
        "    def __reduce__(_): return lambda: theirs, (), None, None, iter([(0, 'X')])\n"
        "copy.copy(A())",
    ],
)
def test_a_change_to_a_list_stays_in_that_list(change):
    source = program(
        "seen = sum(map(ord, ''.join(mine + theirs[::2] + theirs[:3])))\n"
        "if len(mine) % 4 < 3:\n    return 'CD'[seen % 2]\n"
        f"{change}\nreturn 'CD'[theirs[:1] == ['C']]"
    )
    assert_plays_as_in_plain_python(source, random_opponents(2, 30))


@pytest.mark.parametrize("source", [KEPT_HISTORY, Q_LEARNER, program("mine += 'C'\nreturn 'C'")])
def test_a_long_history_makes_a_move_no_dearer(source):
    short, long = (steps_in_a_match(source, DILEMMA, turns, 1e12) for turns in (300, 3000))
    assert long < 11 * short


RECURSIONS = {
    "plain": "def dive(n): return n and dive(n - 1)",
    "lru_cache": "import functools\n@functools.lru_cache(0)\ndef dive(n): return n and dive(n - 1)",
    "map": "def dive(n): return n and sum(map(dive, [n - 1]))",
    "max": "def dive(n): return n and max([n - 1], key=dive)",
    "repr": "class Nest(int):\n    def __repr__(n): return repr(Nest(n - 1)) if n else ''\n"
    "def dive(n): repr(Nest(n))",
}
DIVE = """
    dive(990)
    try:
        dive(1010)
    except RecursionError:
        return "D"
"""


@pytest.mark.parametrize("name", RECURSIONS)
def test_recursion_has_the_usual_depth(name):
    source = program(DIVE, RECURSIONS[name])
    assert play_as_if_alone(source, [[0, 0]] * 2) == [([1, 1], None, "")] * 2
    assert steps_in_a_match(source, DILEMMA, 4, 1e12) > 1.5 * steps_in_a_match(
        source, DILEMMA, 2, 1e12
    )


def test_recursion_needs_no_large_stack_of_the_caller():
    sources = [program(DIVE, top) for top in RECURSIONS.values()]
    script = f"""if True:
        import threading
        from tests.engine.sandbox.lockstep import play
        threading.stack_size(512 * 1024)
        small = threading.Thread(target=lambda: print([play(s, [[0]])[0][0] for s in {sources}]))
        small.start()
        small.join()
    """
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.strip() == str([[1]] * len(sources))


def test_the_longest_history_fits_in_memory():
    # Two lists grow as the history does, but by thousands in a turn.
    source = program(
        f"""
        for _ in range(min(4000, {limits.PROGRAM_TURNS.most} - 1 - len(ours))):
            ours.append("C")
            others.append("C")
        return "CD"[len(ours) + 1 == {limits.PROGRAM_TURNS.most}]
        """,
        "ours, others = [], []",
    )
    moves, failure, _ = play(source, [[0] * (limits.PROGRAM_TURNS.most // 4000 + 1)])[0]
    assert (moves[-1], failure) == (1, None)
