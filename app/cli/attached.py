"""A server that lasts as long as the command that started it."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from app.cli.exits import Code

STOP_SECONDS = 10


@dataclass(frozen=True)
class Attached:
    url: str
    process: subprocess.Popen[str]


@contextmanager
def attached_server(*options: str, plays: bool = True) -> Iterator[Attached]:
    """It stops when its stdin closes, so it cannot outlive even a command that is killed."""
    settings = {"PYTHONPATH": os.pathsep.join(sys.path)}
    if not plays:
        settings["ARENA_WORKERS"] = "0"
    elif os.environ.get("ARENA_WORKERS") == "0":
        settings["ARENA_WORKERS"] = "1"
    process = subprocess.Popen(
        # -P, or a `random.py` in the user's folder would be imported as the real one.
        [sys.executable, "-P", "-m", "app", "serve", "--attached", *(options or ("--port", "0"))],
        env={"ARENA_LOG_LEVEL": "error"} | os.environ | settings,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        # Ctrl-C must not reach it, since the command still has a tournament to cancel.
        start_new_session=True,
    )
    assert process.stdin
    assert process.stdout
    url = ""
    try:
        if not (url := process.stdout.readline().strip()):
            # It has said why.
            sys.exit(process.wait() or Code.UNAVAILABLE)
        yield Attached(url, process)
    finally:
        process.stdin.close()
        process.stdout.close()
        try:
            process.wait(STOP_SECONDS if url else 0)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
