"""Follows docs/contributing.md on a copy of the project."""

import json
import os
import re
import shutil
import subprocess
import sys

from harness.servers import ROOT


def test_a_kind_takes_one_file_one_line_and_one_test(tmp_path):
    blocks = dict(
        re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/contributing.md").read_text(), re.DOTALL)
    )
    for folder in ("app", "tests", "harness"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "app/engine/strategies/echo.py").write_text(blocks["python"])
    with (tmp_path / "app/engine/strategies/__init__.py").open("a") as listing:
        listing.write("from app.engine.strategies.echo import Echo\nKINDS += (Echo,)\n")
    playthrough = tmp_path / "tests/engine/playthroughs/echo.json"
    playthrough.write_text(blocks["json"])

    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-n0", "tests/engine/test_kinds.py", "-k", "echo"],
        cwd=tmp_path,
        env=os.environ | {"ARENA_TEST_RECORD": "1", "ARENA_CACHE_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert "2 passed" in run.stdout, run.stdout
    assert len(json.loads(playthrough.read_text())["played"].split()) == 40
