"""What the command stores is private until it is published."""

import json
import secrets
from pathlib import Path

import pytest

SECRET = "def strategy(mine, theirs, memory, game):\n    return 'C'  # SECRET\n"


@pytest.fixture
def new_key(arena):
    def make(role="entrant"):
        return "--key", arena("keys", "create", role, "--role", role, "--json").json["key"]

    return make


def test_a_students_program_is_theirs_alone(arena, new_key):
    student, classmate = new_key(), new_key()
    Path("secret.py").write_text(SECRET)
    id = arena("run", "secret.py", "tit-for-tat", "--json", *student).json["tournament"]["id"]
    arena("strategies", "add", "secret.py", *student)
    assert "SECRET" in arena("export", "manifest", *student).out
    assert "SECRET" in arena("strategies", "show", "secret", *student).out
    for other in (classmate, ("--key", "")):
        assert id not in arena("tournaments", "list", "--json", *other).out
        assert "SECRET" not in arena("strategies", "list", "--json", *other).out
        arena("strategies", "show", "secret", *other, code=4)
        arena("export", "manifest", id, *other, code=3)
        standings = arena("standings", id, *other).out
        assert ("tit-for-tat" in standings, "seed" in standings) == (True, False)
    arena("publish", "strategy", "secret", *student, code=3)
    arena("publish", "tournament", *student)
    assert "SECRET" in arena("export", "manifest", id, *classmate).out
    arena("publish", "tournament", "--undo", *student)
    arena("export", "manifest", id, *classmate, code=3)


def test_last_is_never_anothers_tournament(arena, new_key):
    arena("run", "random", *new_key())
    assert "you have no tournament" in arena("publish", "tournament", *new_key("admin"), code=4).err


@pytest.mark.parametrize(
    ("plural", "definition"),
    [("strategies", {"kind": "hedge"}), ("games", {"kind": "expert_costs", "actions": ["a", "b"]})],
)
def test_a_description_is_kept(arena, new_key, plural, definition):
    owner, name = new_key(), secrets.token_hex(4)

    def add(content, *options):
        Path(f"{name}.json").write_text(json.dumps(content))
        return arena(plural, "add", f"{name}.json", *options, "--json", *owner).json["description"]

    assert add({"definition": definition, "description": "first"}) == "first"
    assert add(definition, "--new-version") == "first"
    assert add({"definition": definition}, "--new-version") == "first"
    assert add(definition, "--new-version", "--description", "second") == "second"
    assert add(arena(plural, "show", name, "--json", *owner).json, "--new-version") == "second"
    assert add(definition, "--new-version", "--description", "") == ""


def test_what_is_shown_can_be_stored_again_though_its_game_was_a_file(arena, new_key):
    owner = new_key()
    arena("games", "nfg", "chicken", "-o", "own.nfg")
    Path("learner.json").write_text('{"kind": "hedge"}')
    shown = arena("strategies", "add", "learner.json", "--game", "own.nfg", "--json", *owner).out
    Path("learner.json").write_text(shown)
    assert "version 2" in arena("strategies", "add", "learner.json", "--new-version", *owner).out
