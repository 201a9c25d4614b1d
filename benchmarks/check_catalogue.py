"""Checks every built-in strategy that Axelrod-Python also has against that library's play.

    python benchmarks/check_catalogue.py [PYTHON_WITH_AXELROD]

Both implementations are led through the same histories, with and without noise. A deterministic
strategy must mean to play the same on every turn. A random one is replayed many times, and must
cooperate as often, within sampling error, on each turn and after each outcome.
"""

import ctypes
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from app.catalogue import strategies as catalogue
from app.catalogue.games import GAMES
from app.engine.kernels.randomness import key_of
from app.engine.kernels.state import Seat
from app.engine.kernels.structs import fields_of, pack

GAME = GAMES["prisoners-dilemma"].definition
STEP = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 2, *[ctypes.c_int64] * 3)
TURN, COUNTER, MINE, THEIRS = (
    fields_of(Seat)[field].word for field in ("turn", "counter", "mine", "theirs")
)
STANDARD_ERRORS = 5


def ask_axelrod(python, *names):
    script = Path(__file__).with_name("axelrod_play.py")
    return json.loads(subprocess.check_output([python, script, *names]))


def cooperations(blueprint, history, replays):
    """On each turn of a forced history, in how many replays the kernel meant to cooperate."""
    step, fresh, match_state = (
        STEP(blueprint.step.load()),
        blueprint.linked(),
        GAME.match_state(0.0),
    )
    counts = np.zeros(len(history), int)
    for replay in range(replays):
        state, seat = fresh.copy(), pack(match_state.row)
        addresses = state.ctypes.data, seat.ctypes.data
        seat[COUNTER] = key_of(f"{history}{replay}")
        for turn, (mine, theirs) in enumerate(history):
            seat[TURN] = turn
            counts[turn] += step(*addresses, turn > 0, seat[MINE], seat[THEIRS]) == 0
            seat[MINE], seat[THEIRS] = mine == "D", theirs == "D"
    return counts


def difference(definition, replays, matches):
    """Where the two differ, or None."""
    blueprint = definition.build(GAME.views()[0])
    if blueprint.deterministic != (replays == 1):
        return "only one of the two is deterministic"
    pooled = defaultdict(lambda: np.zeros(2))
    for match in matches:
        history, theirs = match["history"], np.array(match["cooperations"])
        ours = cooperations(blueprint, history, replays)
        chance = (ours + theirs) / (2 * replays)
        variances = 2 * replays * chance * (1 - chance) * (replays > 1)
        for turn, (gap, variance) in enumerate(zip(ours - theirs, variances, strict=True)):
            if abs(gap) > STANDARD_ERRORS * variance**0.5:
                return f"on turn {turn + 1}, after {' '.join(history[:turn][-12:])}"
            pooled[history[turn - 1] if turn else "the start"] += gap, variance
    for outcome, (gap, variance) in pooled.items():
        if abs(gap) > STANDARD_ERRORS * variance**0.5:
            return f"in how often they cooperate after {outcome}"
    return None


def main(python=sys.executable):
    shared, failures = {}, []
    for name, shown in ask_axelrod(python).items():
        by_class, by_display = catalogue.find(name), catalogue.find(shown)
        if by_class != by_display:
            failures.append(f"{name}: it and {shown!r} do not name the same strategy here")
        elif by_class:
            shared[name] = by_class
    records = ask_axelrod(python, *shared)
    for name, record in records.items():
        if where := difference(shared[name].definition, **record):
            failures.append(f"{name}: {shared[name].name} differs {where}")
    exact = sum(record["replays"] == 1 for record in records.values())
    distinct = len({strategy.name for strategy in shared.values()})
    print(
        *failures,
        f"{len(records)} of Axelrod-Python's strategies, as {distinct} built-ins: {exact} move for "
        f"move, {len(records) - exact} by frequencies; {len(failures)} differ",
        sep="\n",
    )
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
