"""Separate workers on one Postgres."""

import os
import sys
from contextlib import ExitStack

from app.local import named
from benchmarks.bench import cpu_seconds, show
from harness.servers import eventually, metric, tampered

HEADER = ("What", "Figure")
DATABASES = ("postgres",)
ON_ONE_CORE = "import os, sys; os.sched_setaffinity(0, [{}]); os.execv(sys.argv[1], sys.argv[1:])"
# A tile for each pairing, with next to nothing to play, leaves only the queue's own work.
TINY_TILES = "import app.engine.planning.tiling as t; t.LEAST_SECONDS = t.MOST_SECONDS = 1e-9"


def run(bench):
    bench.server.stop()
    bench.server.environment["ARENA_WORKERS"] = "0"
    bench.server.start()
    players = bench.inputs.automata(100)
    learners = [named(f"{n}", "hedge", experts=players[n : n + 8]) for n in range(10)]
    work = {
        "Automata": {"players": players, "repetitions": 1000},
        "Learners": {"players": learners, "turns": 10_000, "repetitions": 150, "regret": False},
    }
    rates = {name: [] for name in work}
    with ExitStack() as stack:
        for count, core in enumerate(sorted(os.sched_getaffinity(0))[:2], start=1):
            prefix = sys.executable, "-c", ON_ONE_CORE.format(core)
            worker = stack.enter_context(bench.new_process("worker", prefix))
            eventually(lambda count=count: metric(bench.api, "arena_workers") == count)
            for name, tournament in work.items():
                rates[name].append(bench.rate(noise=0.05, **tournament))
        for name, (one, two) in rates.items():
            figures = f"{one / 1e6:.3g} M and {two / 1e6:.3g} M turns a second: {two / one:.2f}×"
            show(f"{name}, on one and on two one-core workers", figures)

        bench.server.stop()
        tampered(bench.server, TINY_TILES).start()
        before = cpu_seconds(worker)
        taken, batches = bench.play(players[:60], turns=1, repetitions=1, noise=0.05)
        show("Batches of no work through those two", f"{batches / taken:.0f} a second")
        show(
            "A worker's CPU for one of them",
            f"{2000 * (cpu_seconds(worker) - before) / batches:.1f} ms",
        )
