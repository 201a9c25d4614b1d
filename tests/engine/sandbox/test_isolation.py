"""A match gives the same result in company as alone, whatever the program tries."""

import pytest

from tests.engine.sandbox.lockstep import play, play_as_if_alone, program, random_opponents

IMPORTS = """
    import collections, copy, dataclasses, functools, math, operator, random, statistics, typing
    from dataclasses import dataclass
    class Mine:
        pass
"""
OPPONENTS = random_opponents(3, 3)


@pytest.mark.parametrize(
    "place",
    [
        "math",
        "random",
        "random.Random",
        "collections.Counter",
        "collections.Counter.most_common",
        "statistics.mean",
        "statistics.sys",
        "typing.Optional[int]",
        "game",
        "game.payoff",
        "strategy",
        "Mine",
        "type(game)",
        "print.__self__",
    ],
)
def test_an_attribute_carries_nothing_between_matches(place):
    body = f"""
        print(getattr({place}, "note", None))
        try:
            {place}.note = list(theirs)
        except (AttributeError, TypeError):
            pass
        return "C"
    """
    for moves, failure, printed in play_as_if_alone(program(body, IMPORTS), OPPONENTS):
        assert (moves, failure) == ([0, 0, 0], None)
        assert printed.startswith("None\n")


@pytest.mark.parametrize(
    "attempt",
    [
        "print(math.pi); setattr(math, 'pi', len(theirs))",
        "print(math.pi); vars(math)['pi'] = len(theirs)",
        "print(math.pi); math.__dict__['pi'] = len(theirs)",
        "print(math.pi); exec('math.pi = len(theirs)')",
        "print(math.pi)\nfor math.pi in theirs: pass",
        "print(hasattr(math, 'pi')); theirs or delattr(math, 'pi')",
        "print(hasattr(math, 'pi'))\nif not theirs: del math.pi",
        "print(__builtins__.setdefault('note', []).append(1), note)",
        "print(len((x for x in ()).gi_frame.f_builtins.setdefault('a', mine)), a)",
        "print('{0.__globals__[now].match.index}'.format(random.Random.seed))",
        "print(operator.attrgetter('__globals__')(random.Random.seed)['now'].match.index)",
        "match random.Random.seed:\n    case object(__globals__=g): print(g['now'].match.index)",
        "print(dataclasses.is_dataclass(random.Random)); dataclass(random.Random)",
        "print(collections.Counter(), hasattr(collections.Counter, 'x'))\n"
        "@dataclass\nclass A:\n    x: int\n"
        "class B(A):\n    @classmethod\n"
        "    def aim(cls): super().__init__(collections.Counter, 1)\n"
        "B.aim()",
        "import collections.abc as abc\n"
        "print(isinstance(1, abc.Mapping)); abc.Mapping.register(int)",
        "name = 'x' + str(len(mine)); memory[name] = collections.namedtuple('T', [name])\n"
        "print(memory[name]._fields[0] is name)",
        "memo = {}; copy.deepcopy([[]], memo); print(list(memo))",
        "print(id([]), id(memory))",
        "print(Mine(), strategy, hash(Mine()), hash(Mine), hash(float('nan')), hash(mine.count))",
        "things = [Mine() for _ in range(20)]; print([things.index(x) for x in set(things)])",
        "class Loud:\n    def __del__(self): print('gone')\n"
        "loud = Loud(); loud.me = loud; del loud; [[] for _ in range(5000)]",
        "def late():\n    try: yield\n    finally: print('gone')\n"
        "ring = [late()]; ring.append(ring); next(ring[0]); del ring; [[] for _ in range(5000)]",
        "print(statistics.NormalDist().samples(1))",
        "def depth(n):\n    try: return depth(n + 1)\n    except RecursionError: return n\n"
        "print(depth(0))",
    ],
)
def test_other_channels_carry_nothing(attempt):
    results = play_as_if_alone(program(f"{attempt}\nreturn 'C'", IMPORTS), OPPONENTS)
    assert all(printed and not failure for _, failure, printed in results)


def test_strings_hash_alike_in_every_build():
    # These values were the same in two builds made apart.
    source = program("print(hash('C'), ''.join(set('ABCDEFGH')), end='')\nreturn 'C'")
    assert play(source, [[0]])[0][2] == "-13908798 ACBEDGFH"


def test_the_shared_names_lead_to_no_container_that_can_be_changed():
    # The program reaches the guest's own tables, which it may do because it then plays alone.
    source = program(
        """
        environment = __import__.__globals__
        is_plain = environment["sys"].modules["guest.screening"]._is_plain_attribute
        import random
        roots = {**environment["_SHARED_MODULES"], "game": game, "Random": random.Random}
        roots |= {k: v for k, v in environment["SHARED_BUILTINS"].items() if is_plain(k)}
        level, seen = memory.setdefault("level", list(roots.items())), memory.setdefault(0, set())
        for _ in range(min(len(level), 5)):
            path, thing = level.pop(0)
            if isinstance(thing, (list, dict, set, bytearray)) and "__future__" not in path:
                print(path)
            if path.count(".") < 3 and not isinstance(thing, (str, int, float, complex, bytes)):
                for name in filter(is_plain, names(thing)):
                    found = getattr(thing, name, None)
                    if id(found) not in seen:
                        seen.add(id(found))
                        level.append((f"{path}.{name}", found))
        return "D" if level else "C"
    """,
        """
        def names(thing):
            is_module = type(thing).__name__ == "module"
            return list(vars(thing)) if is_module else dir(thing)
        """,
    )
    moves, failure, printed = play(source, [[0] * 1000])[0]
    assert (moves[0], moves[-1], failure, printed) == (1, 0, None, "")
