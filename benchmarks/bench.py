"""What the benchmarks share: a server, a stopwatch and the peers."""

import json
import os
import statistics
import subprocess
import time
from pathlib import Path


def seconds(work, times=1, *arguments):
    """The median."""
    taken = []
    for _ in range(times):
        began = time.perf_counter()
        work(*arguments)
        taken.append(time.perf_counter() - began)
    return statistics.median(taken)


def duration(taken):
    return f"{taken:.2f} s" if taken >= 1 else f"{1000 * taken:.0f} ms"


def show(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def cpu_seconds(process):
    fields = Path(f"/proc/{process.process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(process):
    status = Path(f"/proc/{process.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


class Bench:
    def __init__(self, new_process, inputs, peers):
        self.new_process, self.inputs, self.peers = new_process, inputs, peers

    def __enter__(self):
        self.server = self.new_process().start()
        self.api = self.server.api()
        return self

    def __exit__(self, *_):
        self.server.stop()

    def play(self, players, times=1, **settings):
        """Seconds from the POST to the standings, and the turns whose histories were stored."""

        def post_and_read():
            self.path = self.api.queue(players, wait=600, **settings)
            self.api.read(f"{self.path}/standings")

        return seconds(post_and_read, times), self.api.read(self.path)["progress"]["total"]

    def rate(self, players, times=3, **settings):
        taken, turns = self.play(players, times, **settings)
        return turns / taken

    def peer(self, name, **job):
        """Turns per second."""
        command = [self.peers, Path(__file__).with_name("peers.py")]
        job = json.dumps({"peer": name, **job})
        return float(
            subprocess.run(command, input=job, capture_output=True, text=True, check=True).stdout
        )
