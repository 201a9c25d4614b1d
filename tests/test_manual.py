"""Runs the `sh` and `python` blocks of the README and docs/, as a reader would, and follows
their links.

Each page gets a new server, and a scratch folder that holds a copy of examples/. Its `sh` blocks
share one bash, which stops at the first failure. Python blocks with no `sh` block between them
are one script. `arena`, `Client()` and http://127.0.0.1:8000 all reach the page's server,
whose address and admin key are in ARENA_URL and ARENA_KEY.

    <!-- not run: REASON -->   on the line before a block skips it
    <!-- file: NAME -->        on the line before a block of any language saves it as that file
    <!-- setup: COMMANDS -->   runs shell commands that the reader does not see

In docs/start/, a `text` block is output that the page has to print.
"""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from harness.servers import ROOT, Process

PART = re.compile(
    r"<!-- setup:(?P<setup>.*?)-->"
    r"|(?:<!-- (?P<mark>not run|file): (?P<about>[^\n]+?) -->\s*?)?"
    r"^(?P<indent> *)```(?P<language>\w*)\n(?P<code>.*?)^(?P=indent)```$",
    re.DOTALL | re.MULTILINE,
)
USUAL_ADDRESS = re.compile(r"(?:127\.0\.0\.1|localhost):8000")


def steps(text):
    """Each step's line on the page, what it is (`sh`, `python` or a file's name), and its text."""
    found = []
    for part in PART.finditer(text):
        line = text.count("\n", 0, part.start()) + 1
        if part["setup"]:
            found.append([line, "sh", part["setup"].strip() + "\n"])
            continue
        code = re.sub(f"(?m)^{part['indent']}", "", part["code"])
        kind = {"bash": "sh", "shell": "sh", "py": "python"}.get(part["language"], part["language"])
        if part["mark"] == "file":
            found.append([line, f"./{part['about']}", code])
        elif part["mark"] or kind not in ("sh", "python"):
            continue
        elif kind == "python" and found and found[-1][1] == "python":
            found[-1][2] += code
        else:
            found.append([line, kind, code])
    return found


def script(text):
    lines = ["set -euo pipefail"]
    for line, kind, code in steps(text):
        lines.append(f"echo '--- the block at line {line}'")
        if kind == "sh":
            lines.append(code)
        elif kind == "python":
            lines.append(f"python -c {shlex.quote(code)}")
        else:
            lines.append(f"printf %s {shlex.quote(code)} > {shlex.quote(kind)}")
    return "\n".join(lines)


def run(text, folder, environment):
    programs, scratch = folder / "bin", folder / "scratch"
    programs.mkdir()
    for name, arguments in {"python": "", "python3": "", "arena": "-P -m app"}.items():
        (programs / name).write_text(
            f'#!/bin/sh\nexec {shlex.quote(sys.executable)} {arguments} "$@"\n'
        )
        (programs / name).chmod(0o755)
    shutil.copytree(ROOT / "examples", scratch / "examples")
    (folder / "page.sh").write_text(text)
    return subprocess.run(
        ["bash", folder / "page.sh"],
        cwd=scratch,
        env=environment | {"PATH": f"{programs}:{environment['PATH']}", "PYTHONPATH": str(ROOT)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )


MANUAL = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
PAGES = [page for page in MANUAL if steps(page.read_text())]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_on_a_page_work(page, tmp_path):
    server = Process(tmp_path / "data", admin_key=None, database_url=None)
    server.folder.mkdir()
    text = USUAL_ADDRESS.sub(f"127.0.0.1:{server.port}", script(page.read_text()))
    elsewhere = set(re.findall(r"https?://[\w.:-]+", text)) - {server.url}
    assert not elsewhere, "a block that names another address has to be marked as not run"
    with server:
        key = (server.folder / "admin.key").read_text().strip()
        settings = {"ARENA_URL": server.url, "ARENA_PORT": str(server.port), "ARENA_KEY": key}
        settings |= {"ARENA_ADMIN_KEY": key, "no_proxy": "127.0.0.1"}
        done = run(text, tmp_path, server.environment | settings)
    assert done.returncode == 0, done.stdout[-4000:]
    if page.parent.name == "start":
        for part in PART.finditer(page.read_text()):
            if part["language"] == "text":
                assert part["code"] in done.stdout


def test_blocks_run_in_order_until_one_fails(tmp_path):
    blocks = [
        "<!-- setup: WORD=shared -->",
        "<!-- not run: it would fail -->\n```sh\nfalse\n```",
        "<!-- file: it's.txt -->\n```text\nsaved\n```",
        "```json\n{}\n```",
        "- In a list:\n\n  ```sh\n  echo $WORD; cat it*\n  ```",
        "```python\nnumber = 6\n```",
        "```python\nprint(number * 7)\n```",
        "```sh\nfalse | cat\necho unreached\n```",
    ]
    done = run(script("\n\n".join(blocks)), tmp_path, {"PATH": "/usr/bin:/bin"})
    said = [line for line in done.stdout.splitlines() if not line.startswith("---")]
    assert (done.returncode, said) == (1, ["shared", "saved", "42"])


def prose(page):
    return PART.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.+)$", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


def test_every_link_leads_somewhere():
    assert [(page.name, link) for page in MANUAL for link in broken_links(page)] == []


def test_a_missing_page_or_heading_is_noticed(tmp_path):
    page = tmp_path / "a.md"
    page.write_text(
        "# The owner's `link`\n```sh\n# comment\n```\n"
        "[1](a.md#the-owners-link) [2](https://example.org) [3](b.md) [4](#comment)"
    )
    assert list(broken_links(page)) == ["b.md", "#comment"]
