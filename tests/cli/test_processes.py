"""The command as a real process: servers that it starts or finds, signals and pipes."""

import json
import os
import re
import signal
import socket
import subprocess
import sys

import pytest

from app.client import Client
from harness.servers import ADMIN_KEY, ROOT, Api, eventually
from tests.listening import Listening


@pytest.fixture
def taken_port():
    """Ours, and nothing listens on it. It stands in for port 8000."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield deaf.getsockname()[1]


@pytest.fixture
def start(tmp_path, taken_port):
    started = []

    def start(*arguments, stdout=subprocess.PIPE, **settings):
        settings = {"data_dir": tmp_path, "port": taken_port} | settings
        environment = {name: value for name, value in os.environ.items() if "ARENA_" not in name}
        environment |= {f"ARENA_{name.upper()}": str(value) for name, value in settings.items()}
        environment["ARENA_CACHE_DIR"] = os.environ.get("ARENA_CACHE_DIR", "")
        # As for users. With it, the server would have to compile an engine of its own.
        environment.pop("NUMBA_BOUNDSCHECK", None)
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "app", *map(str, arguments)],
            cwd=tmp_path,
            env=environment | {"PYTHONPATH": str(ROOT)},
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            # A shell's background job ignores SIGINT, and its children would too.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(process)
        return process

    yield start
    for process in started:
        with process:
            process.kill()


def finish(process, code=0):
    out, err = process.communicate(timeout=300)
    assert process.returncode == code, err
    assert "Traceback" not in err
    return out, err


def key_behind_the_link(said):
    url, ticket = re.search(r"(http://\S+)/sign-in#key=(\w+)", said).groups()
    with Api(url, ticket) as api:
        key = api.post("/session/ticket").json()["key"]
    assert key not in said
    return key


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "app", "--help"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "leaderboard" in done.stdout
    assert not re.search(r"\| +(httpx|rich|pydantic|numpy)\b", done.stderr)


def test_results_outlast_the_server_that_a_command_starts(start, tmp_path):
    (tmp_path / "random.py").write_text("def strategy(*_):\n    return 'D'\n")
    played = json.loads(finish(start("run", "random.py", "always-cooperate", "--json"))[0])
    assert [row["score"] for row in played["standings"]] == [5, 0]
    out, err = finish(start("standings"))
    assert played["tournament"]["id"] in out
    assert "No server is running" in err


def test_a_server_on_another_port_is_found_and_keeps_its_key_to_itself(start, tmp_path):
    with Listening(tmp_path, admin_key=None) as server:
        out, err = finish(start("keys", "whoami", "--json"))
        assert (json.loads(out)["role"], err) == ("admin", "")
    log = server.log.read_text()
    assert server.url in log
    assert str(tmp_path / "admin.key") in log
    assert (tmp_path / "admin.key").read_text().strip() not in log
    assert not (tmp_path / "server.url").exists()


@pytest.mark.parametrize("admin_key", ["", ADMIN_KEY])
def test_a_pipe_gets_a_link_without_the_admin_key(start, tmp_path, admin_key):
    server = start("serve", "--port", 0, workers=0, log_level="error", admin_key=admin_key)
    key = key_behind_the_link(json.loads(server.stdout.readline())["message"])
    assert key == (admin_key or (tmp_path / "admin.key").read_text().strip())


def test_a_terminal_gets_a_link_that_lasts(start, tmp_path):
    ours, theirs = os.openpty()
    start("serve", "--port", 0, stdout=theirs, workers=0)
    os.close(theirs)
    with os.fdopen(ours) as terminal:
        said = next(line for line in terminal if "/sign-in" in line)
    assert said.strip().endswith("#key=" + (tmp_path / "admin.key").read_text().strip())


def test_the_demo_finds_a_port_and_its_server_never_outlives_it(start, tmp_path):
    demo, said = start("demo"), ""
    while "Ctrl-C" not in said:
        said += (line := demo.stdout.readline())
        assert line, demo.stderr.read()
    assert "sea-plus" in said
    assert key_behind_the_link(said) == (tmp_path / "admin.key").read_text().strip()
    with Client(
        re.search(r"(http://\S+)/docs", said)[1], key=key_behind_the_link(said), retries=0
    ) as client:
        assert [each["status"] for each in client.tournaments()] == ["finished"]
        with Client(client.url, key="") as visitor:
            (example,) = visitor.tournaments()
            assert visitor.tournament(example["id"]).manifest()["seed"] == 1
        demo.kill()
        eventually(lambda: not client.is_alive())


def test_ctrl_c_cancels(start, sqlite_server):
    endless = ("random", "hedge", "--turns", 10**8, "--repetitions", 20, "--name", "interrupted")
    run = start("run", *endless, url=sqlite_server.url, key=ADMIN_KEY)
    with Client(sqlite_server.url, key=ADMIN_KEY) as client:
        (found,) = eventually(
            lambda: [
                each
                for each in client.tournaments("running")
                if each["name"] == "interrupted" and each["progress"]["done"]
            ]
        )
        run.send_signal(signal.SIGINT)
        assert "was cancelled" in finish(run, 130)[1]
        assert client.tournament(found["id"]).read()["status"] == "cancelled"


@pytest.mark.parametrize("command", [["games", "list"], ["games", "nfg", "chicken"]])
def test_a_closed_pipe_is_quiet(start, sqlite_server, command):
    process = start(*command, url=sqlite_server.url)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)


@pytest.mark.parametrize(
    ("command", "settings", "code", "cause"),
    [
        ("serve", {}, 5, "Address already in use"),
        ("standings", {"log_level": "loud"}, 2, "ARENA_LOG_LEVEL"),
        ("worker", {"database_url": "mysql://me:hush@db.invalid/a"}, 2, "mysql is not supported"),
        ("worker", {"database_url": "me hush"}, 2, "not a URL"),
        ("worker", {"database_url": "postgresql://me:a@hush@db.invalid/a"}, 2, "%40"),
        ("worker", {"database_url": "postgresql://me:hush@127.0.0.1:PORT/a"}, 5, "refused"),
    ],
)
def test_a_start_that_fails_says_why(start, taken_port, command, settings, code, cause):
    settings = {name: value.replace("PORT", str(taken_port)) for name, value in settings.items()}
    out, err = finish(start(command, **settings), code)
    assert cause in err
    assert "hush" not in out + err
