"""Prints results that must be the same on every platform: `python -m harness.sampler`.

They are those of the README's tournament, played by the command with a server of its own, and of a
served contest with programs.
"""

import json
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.servers import ROOT, Process, free_port

PLAYERS = ["tit-for-tat", "grudger", "Win Stay Lose Shift", "sea-plus", "examples/strategy.py"]
CONTEST = {
    "name": "sampler",
    "game": "prisoners-dilemma",
    "house": ["tit-for-tat", "random", "hedge"],
    "noise": 0.05,
    "seed": 1,
}
# Its moves depend on the sandbox's hash secret, and on its seeds.
HASHING = """
import random

def strategy(mine, theirs, memory, game):
    return "CD"[(hash("".join(theirs[-5:])) + (random.random() < 0.1)) % 2]
"""
STANDING = ("rank", "name", "score", "score_interval", "wins", "draws", "losses")


def example(folder):
    command = [sys.executable, "-m", "app", "run", *PLAYERS, "--noise", "0.05", "--seed", "1"]
    settings = {"ARENA_DATA_DIR": str(folder), "ARENA_PORT": str(free_port()), "ARENA_URL": ""}
    said = subprocess.check_output([*command, "--json"], cwd=ROOT, env=os.environ | settings)
    return json.loads(said)["standings"]


def hang_up_on(server):
    """Resets connections before they are accepted, which asyncio on Windows takes badly."""
    at_once = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
    for _ in range(50):
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, at_once)


def contest(folder):
    sources = {"example": (ROOT / PLAYERS[-1]).read_text(encoding="utf-8"), "hashing": HASHING}
    with Process(folder) as server, server.api() as api:
        hang_up_on(server)
        path = api.post("/v1/contests", json=CONTEST).raise_for_status().headers["Location"]
        for name, source in sources.items():
            key = api.post("/v1/keys", json={"name": name}).json()["key"]
            entry = api.post(
                f"{path}/entries",
                json={"name": name, "definition": {"kind": "python", "source": source}},
                headers={"Authorization": f"Bearer {key}", "Prefer": "wait=100"},
            ).json()
            assert entry["status"] == "active", entry
        api.get("/").raise_for_status()
        board = api.items(f"{path}/leaderboard")
    assert '"ERROR"' not in (log := server.log.read_text()), log
    return board


def main():
    for play in (example, contest):
        # Windows may not yet have let go of a stopped server's files.
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for row in play(Path(folder)):
                print(play.__name__, json.dumps([row[field] for field in STANDING]))


if __name__ == "__main__":
    main()
