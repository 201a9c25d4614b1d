"""Follows docs/contributing.md on a copy of the project."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from app import limits
from app.client import Client
from app.local import named
from harness.servers import ADMIN_KEY, ROOT, Api, eventually, free_port
from tests.contests import Contest, answer, bearer

CONDITION = '''    patience: Annotated[int, Field(ge=0, le=9)] = 0
    """How long a player waits."""
'''
SERVER = """
import sys, uvicorn
from app.server import create_app
from app.settings import Settings

uvicorn.run(create_app(Settings()), port=int(sys.argv[1]), lifespan="off", log_level="warning")
"""


def python(copy, *arguments, **settings):
    environment = os.environ | {"ARENA_CACHE_DIR": str(copy / "cache")} | settings
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    copy, manual = tmp_path_factory.mktemp("copy"), (ROOT / "docs/contributing.md").read_text()
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", manual, re.DOTALL))
    for folder in ("app", "harness", "migrations", "scripts", "tests"):
        shutil.copytree(ROOT / folder, copy / folder)
    shutil.copy(ROOT / "pyproject.toml", copy)
    (copy / "app/engine/strategies/sulky.py").write_text(blocks["python"])
    with (copy / "app/engine/strategies/__init__.py").open("a") as listing:
        listing.write("from app.engine.strategies.sulky import Sulky\nKINDS += (Sulky,)\n")
    (copy / "tests/engine/playthroughs/sulky.json").write_text(blocks["json"])

    conditions = copy / "app/engine/planning/conditions.py"
    conditions.write_text(conditions.read_text().replace("    noise:", CONDITION + "    noise:"))
    python(copy, "-m", "scripts.generate")
    return copy


@pytest.fixture(scope="module")
def api(copy):
    """Without a lifespan it has no worker, and so compiles nothing."""
    port, settings = free_port(), {"ARENA_DATA_DIR": str(copy), "ARENA_ADMIN_KEY": ADMIN_KEY}
    command = [sys.executable, "-c", SERVER, str(port)]
    with subprocess.Popen(command, cwd=copy, env=os.environ | settings) as server:
        try:
            with (
                Api(url := f"http://127.0.0.1:{port}") as api,
                Client(url, "", retries=0) as client,
            ):
                eventually(client.is_alive)
                yield api
        finally:
            server.kill()


def sulky(strategy):
    return {"kind": "sulky", "strategy": strategy}


def test_a_kind_takes_one_file_one_line_and_one_playthrough(copy):
    tests = ("-n0", "tests/engine/test_kinds.py", "-k", "sulky")
    assert "2 passed" in python(copy, "-m", "pytest", *tests, ARENA_TEST_RECORD="1")
    recorded = json.loads((copy / "tests/engine/playthroughs/sulky.json").read_text())
    assert len(recorded["played"].split()) == 40


def test_allowed_kinds_see_through_a_wrapper(api):
    contest = Contest(api, allowed_kinds=["sulky", "cycle"])
    (error,) = answer(contest.submit("ada", sulky(named("inner", "hedge"))), 422)["errors"]
    assert error["field"] == "definition.strategy.definition.kind"


def test_limits_see_through_a_wrapper(api):
    player = named("inner", "hedge")
    for _ in range(limits.NESTING.most + 1):
        player = named("outer", **sulky(player))
    refusal = api.post("/v1/tournaments", json={"game": "prisoners-dilemma", "players": [player]})
    assert str(limits.NESTING) in answer(refusal, 422)["detail"]


def test_references_and_secrecy_see_through_a_wrapper(api):
    def store(name, definition, **more):
        return api.post("/v1/strategies", json={"name": name, "definition": definition, **more})

    answer(store("secret", {"kind": "cycle", "play": ["C", "D"]}), 201)
    assert "is not public" in answer(store("cover", sulky("secret"), public=True), 409)["detail"]
    answer(store("cover", sulky("secret")), 201)
    (player,) = api.read(api.queue(["cover"]) + "/manifest")["players"]
    assert player["definition"]["strategy"]["definition"]["play"] == ["C", "D"]

    stranger = bearer(answer(api.post("/v1/keys", json={"name": "eve"}), 201)["key"])
    body = {"game": "prisoners-dilemma", "players": [named("mine", **sulky("secret"))]}
    refusal = answer(api.post("/v1/tournaments", json=body, headers=stranger), 422)
    assert "there is no strategy 'secret'" in refusal["detail"]


def test_a_condition_takes_one_field(copy, api):
    def arena(*arguments):
        return python(
            copy, "-m", "app", *arguments, ARENA_URL=str(api.base_url), ARENA_KEY=ADMIN_KEY
        )

    queued = json.loads(arena("run", "grudger", "--patience", "3", "--no-wait", "--json"))
    assert queued["patience"] == 3
    assert api.read(f"/v1/tournaments/{queued['id']}/manifest")["patience"] == 3
    assert "<li>patience 3</li>" in api.get(f"/tournaments/{queued['id']}").text
    assert re.search(r'name="patience" type="number" min="0" max="9"', api.get("/").text)
    contest = json.loads(arena("contests", "create", "calm", "--patience", "4", "--json"))
    assert contest["patience"] == 4
    assert "patience: NotRequired[int]" in (copy / "app/client/requests.py").read_text()
