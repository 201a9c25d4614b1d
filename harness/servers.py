"""Real `arena` processes and a real Postgres, on loopback."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import psycopg

from harness.forking import Forked

ROOT = Path(__file__).parents[1]
OUTSIDE_DATA = Path(os.environ.get("ARENA_TEST_DATA", ROOT.parent / "shared" / "data"))
ADMIN_KEY = "test-admin-key"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=60):
    """The first true value that `check` gives."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return value


class Api(httpx.Client):
    """HTTP with short cuts that fail loudly."""

    def __init__(self, url, key=ADMIN_KEY):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        super().__init__(base_url=url, headers=headers, timeout=120, trust_env=False)

    def read(self, path, **params):
        response = self.get(path, params=params or None)
        assert response.status_code == 200, response.text
        return response.json()

    def items(self, path, **params):
        page = self.read(path, **{"limit": 1000} | params)
        items = page["items"]
        while page["next"]:
            page = self.read(page["next"])
            items += page["items"]
        return items

    def queue(self, players, wait=0, **settings):
        body = {"game": "prisoners-dilemma", "players": players, "seed": 1} | settings
        response = self.post("/v1/tournaments", json=body, headers={"Prefer": f"wait={wait}"})
        assert response.status_code == 202, response.text
        return response.headers["Location"]

    def finish(self, path):
        tournament = self.get(path, headers={"Prefer": "wait=100"}).json()
        assert tournament["status"] == "finished", tournament
        return path

    def play(self, players, **settings):
        """The path of a finished tournament."""
        return self.finish(self.queue(players, **settings))

    def standings(self, path):
        return {row["name"]: row for row in self.items(f"{path}/standings")}


class Process:
    """`arena serve` or `arena worker`. Keyword arguments are settings."""

    may_fork = False

    def __init__(self, folder, command="serve", prefix=(), **settings):
        self.folder, self.command, self.prefix = Path(folder), command, prefix
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / f"{command}-{self.port}.log"
        settings = {"data_dir": folder, "admin_key": ADMIN_KEY} | settings
        self.environment = os.environ | {
            f"ARENA_{name.upper()}": str("" if value is None else value)
            for name, value in settings.items()
        }
        self.environment.pop("NUMBA_BOUNDSCHECK", None)

    def launch(self):
        port = ["--port", str(self.port)] if self.command == "serve" else []
        if self.may_fork and not self.prefix:
            self.process = Forked([self.command, *port], self.environment, self.log)
            return self
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.prefix, sys.executable, "-m", "app", self.command, *port],
                cwd=ROOT,
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        return self

    def is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return httpx.get(f"{self.url}/readyz", trust_env=False).status_code == 200
        except httpx.TransportError:
            return False

    def start(self):
        self.launch()
        if self.command == "serve":
            eventually(self.is_ready, seconds=240)
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        try:
            return self.process.wait(timeout=20)
        finally:
            self.process.kill()

    def api(self, key=ADMIN_KEY):
        return Api(self.url, key)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


class Postgres:
    """A server of its own, in a temporary folder."""

    @staticmethod
    def programs():
        on_path = shutil.which("initdb")
        found = (
            [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        )
        return found[-1].resolve().parent if found else None

    def __init__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="arena-postgres-")), free_port()
        # Postgres refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)

    def run(self, program, *arguments):
        command = [self.programs() / program, *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, capture_output=True)

    def control(self, action, *arguments):
        options = f"-p {self.port} -k {self.folder} -c listen_addresses=127.0.0.1"
        self.run("pg_ctl", action, "-w", "-D", "data", "-l", "log", "-o", options, *arguments)

    def new_database(self):
        name, server = f"arena_{secrets.token_hex(4)}", f"postgresql://arena@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def start(self):
        self.run("initdb", "-D", "data", "-U", "arena", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.control("start")
        return self

    __enter__ = start

    def __exit__(self, *_):
        self.control("stop", "-m", "immediate")
        shutil.rmtree(self.folder)


def metric(api, name):
    lines = api.get("/metrics").text.splitlines()
    return sum(float(line.split()[-1]) for line in lines if line.startswith(name))


def tampered(process, code):
    """The process and its children will run this code first."""
    folder = process.folder / "tampering"
    folder.mkdir(exist_ok=True)
    (folder / "sitecustomize.py").write_text(code)
    process.environment["PYTHONPATH"] = os.pathsep.join([str(folder), str(ROOT)])
    process.may_fork = False
    return process
