import json
from dataclasses import dataclass

import pytest

from app.cli import main, terminal
from harness.servers import ADMIN_KEY


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def arena(sqlite_server, monkeypatch, capsys, tmp_path):
    """Runs the command in this process, against the shared server, and checks its exit code."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARENA_URL", sqlite_server.url)
    monkeypatch.setenv("ARENA_KEY", ADMIN_KEY)
    for console in (terminal.out, terminal.err):
        # Without a file of its own, a console follows sys.stdout or sys.stderr.
        monkeypatch.setattr(console, "_file", None)
    monkeypatch.setattr(terminal.err, "stderr", True)

    def run(*arguments, code=0):
        monkeypatch.setattr("sys.argv", ["arena", *map(str, arguments)])
        with pytest.raises(SystemExit) as exited:
            main()
        ran = Ran(exited.value.code, *capsys.readouterr())
        assert ran.code == code, ran.err
        return ran

    return run
