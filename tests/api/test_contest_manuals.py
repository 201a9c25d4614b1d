"""Runs the commands of the organiser's and the entrant's pages, as they are written."""

import csv
import os
import re
import shutil
import subprocess

import pytest

from tests.servers import ADMIN_KEY, ROOT


def commands(page):
    return re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("jq")), reason="needs curl and jq")
def test_a_contest_by_the_book(sqlite_server, tmp_path):
    organiser, (*entrant, verification) = commands("organisers.md"), commands("entrants.md")
    shared = next(index for index, block in enumerate(organiser) if "join_code" in block)
    script = [
        *organiser[:shared],
        f"CODE=$({organiser[shared]})",
        "(",
        *entrant,
        ")",
        *organiser[shared + 1 :],
        verification,
    ]
    ran = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", "\n".join(script)],
        cwd=tmp_path,
        env=os.environ | {"ARENA": sqlite_server.url, "ADMIN_KEY": ADMIN_KEY, "no_proxy": "*"},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    assert '"about:blank"' not in ran.stdout
    promised, *recomputed = (line[:64] for line in ran.stdout.splitlines()[-3:])
    assert recomputed == [promised, promised]
    grades = csv.DictReader((tmp_path / "grades.csv").read_text("utf-8-sig").splitlines())
    assert [(row["entrant"], row["status"], row["leaderboard"]) for row in grades] == [
        ("Your Name", "ok", "final"),
        ("Student One", "no entry", "final"),
        ("Student Two", "no entry", "final"),
    ]
