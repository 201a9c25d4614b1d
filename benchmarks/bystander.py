"""What one user waits for, while every habit of `crowd` goes on at once from the same address.

The server is killed if it passes 2 GB, counting its own pages and the files that it maps.
"""

import math
import os
import statistics
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.bench import duration, seconds, show
from benchmarks.crowd import HABITS, Crowd
from benchmarks.inputs import Inputs
from harness.servers import Api

HEADER = ("What", "Times", "Median", "95th percentile", "Longest", "Longest as the crowd arrives")
SECONDS = float(os.environ.get("ARENA_BENCH_SECONDS", 60))
ARRIVAL_SECONDS = 10
MOST_BYTES = 2 * 10**9
CLASS = 15


def stand_by(url, keys, contest, for_seconds):
    """In a process of its own, so that the crowd's threads do not slow it."""
    researcher, student, nobody = (Api(url, key) for key in (*keys, None))
    inputs = Inputs()
    deadline = time.monotonic() + for_seconds

    def tiny():
        path = researcher.queue(["tit-for-tat", "grudger", "random", "always-defect"], wait=60)
        researcher.read(f"{path}/standings")

    def enter():
        entry = inputs.programs(inputs.counting_rules(1))[0] | {"name": "bystander"}
        answer = student.post(f"{contest}/entries", json=entry, headers={"Prefer": "wait=60"})
        assert answer.json()["status"] == "active", answer.text

    def repeat(work, pause):
        taken = []
        while time.monotonic() < deadline:
            taken.append(seconds(work))
            time.sleep(pause)
        return taken

    probes = {
        "`/healthz`": (lambda: nobody.read("/healthz"), 0.1),
        "The leaderboard": (lambda: nobody.read(f"{contest}/leaderboard"), 0.1),
        "A tiny tournament, to its standings": (tiny, 2),
        "A new program in the contest, until it is ranked": (enter, 3),
    }
    with ThreadPoolExecutor(len(probes)) as pool:
        taken = {title: pool.submit(repeat, *probe) for title, probe in probes.items()}
        return {title: each.result() for title, each in taken.items()}


def hold_to_the_cap(server, stopping):
    """Gives the peak. Mapped files are counted once, since reading their size stops the server."""

    def size(file, field):
        text = Path(f"/proc/{server.process.pid}/{file}").read_text()
        return 1024 * int(text.split(f"{field}:")[1].split()[0])

    peak, files = 0, size("smaps_rollup", "Pss_File")
    while not stopping.wait(0.05):
        peak = max(peak, files + size("status", "RssAnon"))
        if peak > MOST_BYTES:
            server.process.kill()
            raise MemoryError(f"the server took {peak:,} bytes")
    return peak


def open_contest(bench):
    house = ["tit-for-tat", "grudger", "generous-tit-for-tat", "random", "win-stay-lose-shift"]
    settings = {"game": "prisoners-dilemma", "noise": 0.05, "house": house, "quota": None}
    contest = bench.api.post("/v1/contests", json={"name": "class", **settings}).headers["Location"]
    for entry in bench.inputs.programs(bench.inputs.counting_rules(CLASS - len(house))):
        key = bench.api.post("/v1/keys", json={"name": entry["name"]}).json()["key"]
        headers = {"Authorization": f"Bearer {key}", "Prefer": "wait=60"}
        bench.api.post(f"{contest}/entries", json=entry, headers=headers).raise_for_status()
    return contest


def run(bench):
    server, contest, stopping = bench.server, open_contest(bench), threading.Event()
    crowd = Crowd(server, bench.inputs, contest, stopping)
    keys = [crowd.new_key(name)["key"] for name in ("researcher", "bystander")]
    bystander = server.url, keys, contest

    def keep_up(habit):
        outcomes = Counter()
        with server.api(crowd.keys[habit]["key"]) as api:
            while not stopping.is_set():
                outcomes.update(habit(crowd, api))
        return outcomes

    with (
        ProcessPoolExecutor(1, get_context("spawn")) as apart,
        ThreadPoolExecutor(len(HABITS) + 1) as pool,
    ):
        apart.submit(stand_by, *bystander, 1).result()
        peak = pool.submit(hold_to_the_cap, server, stopping)
        outcomes = {title: pool.submit(keep_up, habit) for title, habit in HABITS.items()}
        try:
            at_first = apart.submit(stand_by, *bystander, ARRIVAL_SECONDS).result()
            waits = apart.submit(stand_by, *bystander, SECONDS).result()
        finally:
            stopping.set()

    for title, taken in waits.items():
        high = sorted(taken)[math.ceil(0.95 * len(taken)) - 1]
        figures = map(duration, (statistics.median(taken), high, max(taken), max(at_first[title])))
        show(title, str(len(taken)), *figures)
    print(f"\nThe server's memory peaked at {peak.result() / 1e6:,.0f} MB. Meanwhile:\n")
    for title, counts in outcomes.items():
        print(f"- {title}: {', '.join(f'{n} × {each}' for each, n in counts.result().items())}")
