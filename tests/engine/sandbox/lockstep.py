"""Drives a Program as the match loop does."""

from textwrap import dedent, indent

import numpy as np

from app.engine.sandbox import FAILED, FIRST, IDLE, GameView, Payload, Program

DILEMMA = GameView(("C", "D"), ("C", "D"), ((3, 0), (5, 1)), 0.0, 200)


def program(body, top=""):
    """A source whose `strategy` starts on the line after `top`."""
    top = dedent(top).strip() + "\n" if top else ""
    return f"{top}def strategy(mine, theirs, memory, game):\n{indent(dedent(body).strip(), '    ')}"


def play(source, opponents, seeds=None, game=DILEMMA, pause=0.0, room=None, work_limit=None):
    """For each opponent's moves: the program's moves, its failure, and what it printed."""
    count = len(opponents)
    moves = [[] for _ in opponents]
    chance = np.random.default_rng(0)

    def going(match):
        return len(moves[match]) < len(opponents[match]) and match not in entrant.failures

    payload = Payload(source, game, work_limit)
    with Program(payload, range(count) if seeds is None else seeds, room) as entrant:
        while any(map(going, range(count))):
            last = np.full((2, count), IDLE)
            moving = [match for match in range(count) if going(match) and chance.random() >= pause]
            for match in moving:
                turn = len(moves[match])
                last[:, match] = (moves[match][-1], opponents[match][turn - 1]) if turn else FIRST
            answer = entrant.moves(*last)
            for match in moving:
                assert (answer[match] == FAILED) == (match in entrant.failures)
                if answer[match] != FAILED:
                    moves[match].append(int(answer[match]))
        return [(moves[m], entrant.failures.get(m), entrant.printed(m)) for m in range(count)]


def random_opponents(count, turns):
    return np.random.default_rng(1).integers(2, size=(count, turns)).tolist()


def play_as_if_alone(source, opponents):
    """Plays the matches together, with pauses, and requires what each gives by itself."""
    together = play(source, opponents, pause=0.2)
    assert together == [play(source, [moves], [seed])[0] for seed, moves in enumerate(opponents)]
    return together
