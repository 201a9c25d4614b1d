"""Starting, stopping, idling, sharing and memory."""

import time
from unittest import mock

from app import local
from app.engine.playing.loop import advance
from benchmarks.bench import cpu_seconds, duration, peak_megabytes, seconds, show
from benchmarks.shapes import CLASSICS

HEADER = ("What", "Figure")


def kernel_seconds(players, **conditions):
    """The same play in this process, with a stopwatch on the match loop alone."""
    taken = []
    advance.load()
    with mock.patch(
        "app.engine.playing.play.advance", lambda run: taken.append(seconds(advance, 1, run))
    ):
        local.run(local.setup(players, **conditions), histories=False)
    return sum(taken)


def run(bench):
    api, server, inputs = bench.api, bench.server, bench.inputs
    show(
        "Four classics, 200 turns, 10 repetitions, POST to standings",
        duration(bench.play(CLASSICS, 21)[0]),
    )
    before = cpu_seconds(server)
    time.sleep(10)
    show("Idle", f"{(cpu_seconds(server) - before) / 10:.1%} of a core")

    players = inputs.automata(100)
    for repetitions in (10, 1000):
        before = cpu_seconds(server)
        taken, turns = bench.play(players, noise=0.05, repetitions=repetitions)
        show(f"{turns:,} turns", f"{duration(taken)}, peak {peak_megabytes(server):.0f} MB")
    used = cpu_seconds(server) - before
    share = kernel_seconds(players, noise=0.05, repetitions=1000) / used
    show("The kernels' share of the server's CPU time in that", f"{share:.0%}")
    taken, turns = bench.play(inputs.automata(2000), noise=0.05, repetitions=5)
    show(
        f"2,000 entrants, {turns:,} turns",
        f"{duration(taken)}, peak {peak_megabytes(server):.0f} MB",
    )
    pages = ("standings?start=1900", "matches?start=10000000", "matches/5/history")
    taken = [seconds(api.read, 1, f"{bench.path}/{page}") for page in pages]
    show("Its last standings, last matches, and a history", ", ".join(map(duration, taken)))

    huge = api.queue(players, noise=0.05, turns=20_000, repetitions=100)
    time.sleep(1)
    show(
        "Four classics while a huge one runs: slowest of 20",
        duration(max(bench.play(CLASSICS)[0] for _ in range(20))),
    )
    show("SIGTERM while it runs", duration(seconds(server.stop)))
    show("Restart, until ready", duration(seconds(server.start)))
    api.delete(huge)
    server.stop()
    server.environment["ARENA_CACHE_DIR"] = str(server.folder / "empty-cache")
    show("First start after installing, until ready", duration(seconds(server.start)))
