"""A server that lasts as long as the command that started it."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from app.cli.exits import Code

STOP_SECONDS = 10
# Windows has no sessions, and this instead.
_OWN_GROUP: int = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)


@dataclass(frozen=True)
class Attached:
    url: str
    process: subprocess.Popen[str]

    def wait(self) -> int:
        """Its exit status. On Windows, Ctrl-C is noticed only between waits."""
        while self.process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(0.2)
        return self.process.returncode


def when_detached(stop: Callable[[], None]) -> None:
    """In the server: call `stop` once the command has closed its stdin."""
    # On Windows, whatever touches a pipe waits for a read that is under way, as a child Python
    # does with the stdin that it inherits. So the pipe becomes private, and stdin empty.
    pipe = os.dup(sys.stdin.fileno())
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())

    def watch() -> None:
        os.read(pipe, 1)
        stop()

    threading.Thread(target=watch, name="attachment", daemon=True).start()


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
        creationflags=_OWN_GROUP,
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
