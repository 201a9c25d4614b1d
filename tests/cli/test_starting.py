"""Servers on machines that lack something, or that they share."""

import os
import socket
import subprocess
import sys

import pytest

from app.cli.announcing import announced
from app.client import address
from app.code_cache import CodeCache
from app.web.rendering import STATIC
from harness.servers import ROOT, Process, tampered
from tests.contests import TIT_FOR_TAT, TIT_FOR_TAT_PROGRAM, Contest, answer

BAD_REGISTRY = """
import mimetypes

for suffix in (".js", ".css", ".svg"):
    mimetypes.add_type("text/plain", suffix)
"""
NO_SANDBOX = """
with open(__file__ + ".runs", "a") as runs:
    runs.write(".")
raise SystemExit("no such processor")
"""
NO_KERNELS = """
from numba.core.ccallback import CFunc

def refuse(_):
    raise OSError("no memory may be executed")

CFunc.compile = refuse
"""
ATTACHED = """
import subprocess, sys, threading
from app.cli.attached import when_detached

detached = threading.Event()
when_detached(detached.set)
subprocess.run([sys.executable, "-c", "import sys; print(repr(sys.stdin.read()))"])
print(detached.is_set(), flush=True)
detached.wait()
"""


@pytest.fixture(scope="module")
def odd_server(tmp_path_factory, sqlite_server):
    """With the kernels that the shared server has compiled, and no way to build the sandbox."""
    folder = tmp_path_factory.mktemp("odd")
    (cache := folder / "cache").mkdir()
    (cache / "kernels").symlink_to(CodeCache("kernels").folder)
    server = tampered(Process(folder, cache_dir=cache), BAD_REGISTRY)
    (folder / "tampering/componentize_py.py").write_text(NO_SANDBOX)
    with server:
        yield server


def test_without_the_sandbox_only_programs_are_refused(odd_server):
    with odd_server.api() as api:
        assert len(api.standings(api.play(["tit-for-tat", "sea"]))) == 2
        contest = Contest(api)
        contest.enter("ada", TIT_FOR_TAT)
        players = ["grudger", {"name": "mine", "definition": TIT_FOR_TAT_PROGRAM}]
        for refusal in (
            contest.submit("alan", TIT_FOR_TAT_PROGRAM),
            api.post("/v1/tournaments", json={"game": "prisoners-dilemma", "players": players}),
        ):
            detail = answer(refusal, 503)["detail"]
            assert "programs cannot be played" in detail
            assert detail.endswith("no such processor")
    assert (odd_server.folder / "tampering/componentize_py.py.runs").read_text() == "."
    assert sum("no such processor" in line for line in odd_server.log.read_text().splitlines()) == 1


def test_without_kernels_a_server_or_a_worker_stops_and_says_why(tmp_path, sqlite_server):
    launched = []
    for command in ("serve", "worker"):
        (tmp_path / command).mkdir()
        launched.append(tampered(Process(tmp_path / command, command), NO_KERNELS).launch())
    try:
        for each in launched:
            assert each.process.wait(120) == 5
            cause = "error: the engine could not be compiled: no memory may be executed"
            assert cause in each.log.read_text().splitlines()
    finally:
        for each in launched:
            each.process.kill()


def test_a_child_of_an_attached_server_does_not_share_its_pipe():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", ATTACHED], cwd=ROOT, **pipes) as server:
        assert [server.stdout.readline().strip() for _ in range(2)] == ["''", "False"]
    assert server.returncode == 0


def test_servers_on_one_data_folder_keep_each_others_addresses(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_DATA_DIR", os.fspath(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        first, second = (f"http://127.0.0.1:{each.getsockname()[1]}" for each in (listener, deaf))
        with announced(first):
            with announced(second):
                assert address.local_urls()[:2] == [second, first]
            assert address.announced_urls() == [first]
        assert not address.address_file().exists()

        # As if the second had been killed.
        address.address_file().write_text(second)
        with announced(first):
            assert address.announced_urls() == [first]


def test_static_files_keep_their_types_whatever_the_system_says(odd_server):
    types = {"page.js": "text/javascript", "arena.css": "text/css", "icon.svg": "image/svg+xml"}
    with odd_server.api() as api:
        for name, media_type in types.items():
            served = api.get(f"{STATIC}/{name}")
            assert served.headers["Content-Type"].partition(";")[0] == media_type
