import numpy as np
import pytest

from app.engine.sandbox import FIRST, GameView, Payload, Program, check
from tests.engine.sandbox.lockstep import DILEMMA, play, play_as_if_alone, program


@pytest.mark.parametrize(
    ("body", "cause", "line"),
    [
        ("return -2", "returned -2, which is not one of 'C', 'D'", 1),
        ("return 2", "returned 2, which is not one of 'C', 'D'", 1),
        ("pass", "returned None, which", 1),
        ("return 'X'", "returned 'X', which", 1),
        ("return ['C']", "returned ['C'] (of type list), which", 1),
        ("class Like(str): pass\nreturn Like('C')", "returned 'C' (of type Like), which", 1),
        ("return theirs[-1]", "IndexError: list index out of range", 2),
        ("game.payoff('C', 1)", "ValueError: 1 is not one of 'C', 'D'", 2),
        ("x = 1\nreturn (", "SyntaxError: '(' was never closed", 3),
        ("return " + "-" * 5000 + "1", "the program is too large or too deeply nested", None),
        ("x = 1\nwhile True: pass", "step limit", 3),
        ("for i in range(999): pass\n9**9**9", "step limit", 3),
        ("while True:\n    try: 9**9**9\n    except BaseException: pass", "step limit", 3),
        ("a = []\nwhile True: a.append([0] * 10**5)", ("memory limit", "step limit"), 3),
        ("try: [0] * 10**8\nexcept BaseException: return 'C'", "memory limit", 2),
        ("return strategy(mine, theirs, memory, game)", "RecursionError", 2),
        ("x = []\nfor _ in range(50000): x = [x]\nx == x[0]", "RecursionError", 4),
        ("while True: print('x')", "output limit", 2),
        ("try: print('x' * 10**6)\nexcept BaseException: return 'C'", "output limit", 2),
        ("import os", "ImportError: cannot import 'os'; the modules are abc, array", 2),
        ("from time import time", "ImportError: cannot import 'time'", 2),
        ("open('notes.txt')", "PermissionError: open() is not available", 2),
        ("exit(3)", "SystemExit: 3", 2),
        ("raise KeyboardInterrupt", "KeyboardInterrupt", 2),
        ("import random\nrandom.SystemRandom().random()", "the program crashed", 3),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_check_gives_the_cause_and_the_line(body, cause, line):
    failure = check(program(body), DILEMMA).failure
    assert failure.cause.startswith(cause)
    assert (failure.turn, failure.line) == (0, line)


@pytest.mark.parametrize(
    ("source", "cause", "line"),
    [
        ("", "the program must define a function strategy(", None),
        ("strategy = 'C'", "the program must define a function strategy(", None),
        ("\ndef strategy(mine, theirs): return 'C'", "the function must take four arguments", 2),
        ("x = 1\nwhile x: pass", "step limit", 2),
        ("\0", "SyntaxError", None),
    ],
)
def test_the_check_refuses_a_faulty_top_level(source, cause, line):
    failure = check(source, DILEMMA).failure
    assert (failure.cause[: len(cause)], failure.line) == (cause, line)


def test_the_check_tries_several_opponents_for_no_longer_than_the_game():
    source = program("assert theirs[-3:] != ['D', 'C', 'D']\nreturn 'C'")
    failure = check(source, DILEMMA).failure
    assert (failure.turn, failure.mine, failure.theirs) == (4, ["C"] * 4, ["C", "D", "C", "D"])
    assert check(source, GameView(("C", "D"), ("C", "D"), DILEMMA.payoffs, 0, 3)).failure is None
    assert check("strategy = lambda *history: 'D'", DILEMMA).failure is None


def test_the_text_of_a_failure_can_be_stored():
    source = program(r"print('\0\ud800' * 4000); raise ValueError('\0\udfff' * 10**5)")
    failure = check(source, DILEMMA).failure
    assert failure.cause.startswith("ValueError")
    for text in (failure.cause, failure.printed):
        assert b"\0" not in text.encode()
        assert 0 < len(text) <= 4000


def test_each_failure_falls_on_its_own_match():
    source = program("""
        print(len(mine))
        if theirs == ["D"]: 1 / 0
        if theirs == ["C", "D"]: 9**9**9
        if theirs == ["C", "C", "D"]: bytes(10**8)
        if theirs == ["C", "C", "C", "D"]: print("x" * 20_000)
        return "C"
    """)
    opponents = [[int(turn == match) for turn in range(6)] for match in range(6)]
    failures = [failure for _, failure, _ in play_as_if_alone(source, opponents)]
    assert [
        failure and (failure.turn, failure.line, failure.cause[:6]) for failure in failures
    ] == [
        (1, 3, "ZeroDi"),
        (2, 4, "step l"),
        (3, 5, "memory"),
        (4, 6, "output"),
        None,
        None,
    ]
    assert failures[1].printed == "0\n1\n2\n"


def test_a_slow_program_runs_out_of_steps_on_the_same_turn_in_any_company():
    source = program("for _ in range(40_000 if 'D' in theirs else 0): pass\nreturn 'C'")
    quick, slow, _ = play_as_if_alone(source, [[0] * 99, [1] * 99, [0] * 99])
    assert quick[1] is None
    assert slow[1].cause.startswith("step limit")
    assert slow[1].turn > 2


def test_the_memory_limit_is_for_each_match():
    source = program("memory[len(mine)] = bytes(9 * 2**20)\nreturn 'C'")
    results = play_as_if_alone(source, [[0] * 3, [0] * 3, [0] * 5])
    assert [failure and failure.turn for _, failure, _ in results] == [None, None, 3]


def test_an_endless_loop_in_every_match():
    results = play(program("while theirs: pass\nreturn 'C'"), [[0, 0]] * 40)
    assert {(failure.turn, failure.line) for _, failure, _ in results} == {(1, 2)}


@pytest.mark.parametrize(
    ("body", "turns"),
    [
        ("return 'CD'[sum(game.payoff(a, b) for a, b in zip(mine, theirs)) % 2 > 0]", 1000),
        ("memory.setdefault('log', []).append(theirs[-1:])\nreturn 'D'", 100_000),
    ],
)
def test_honest_heavy_programs_pass(body, turns):
    with Program(Payload(program(body), DILEMMA), [1, 2]) as entrant:
        moves = np.full(2, FIRST)
        for _ in range(turns):
            moves = entrant.moves(moves, moves)
        assert entrant.failures == {}
