"""What each release stored opens whole, and the work that it queued finishes."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from app.services.contests import rounds
from app.storage.database import Database
from harness.servers import Process, eventually
from tests.contests import STANDING
from tests.listening import Listening
from tests.storage.dumps import run_script

RELEASES = sorted(Path(__file__).with_name("releases").iterdir())
CONTEST = "/v1/contests/class"
NAMED_AS_ITS_AUTHOR = "UPDATE keys SET name = 'Entry' WHERE name = 'student'"


def cut_to(now, then):
    """An answer without the fields that later releases have added."""
    if isinstance(then, dict):
        return {key: cut_to(now[key], value) for key, value in then.items()}
    if isinstance(then, list):
        return [cut_to(*pair) for pair in zip(now, then, strict=True)]
    return now


def restore(release, database_url, folder, *changes):
    """The answers that were recorded, and the address of a tournament that was left queued."""
    name = "postgres" if database_url else "sqlite"
    dump, recorded = (
        (release / f"{name}.{kind}").read_text(encoding="utf-8") for kind in ("sql", "json")
    )
    for script in (dump, *changes):
        run_script(script, database_url, folder)
    return json.loads(recorded).values()


def read_again(api, answers):
    return {address: cut_to(api.read(address), then) for address, then in answers.items()}


def assert_is_replayed(api, after_version):
    eventually(lambda: api.read(f"{CONTEST}/leaderboard")["version"] > after_version)
    contest, entry = api.read(CONTEST), api.read(f"{CONTEST}/entries/2")
    players = [*contest["house"], {name: entry[name] for name in ("name", "definition")}]
    same = {name: contest[name] for name in ("game", "turns", "repetitions", "noise", "seed")}
    fresh, board = api.standings(api.play(players, **same)), api.items(f"{CONTEST}/leaderboard")
    assert [[row[field] for field in STANDING] for row in board] == [
        [row[field] for field in STANDING] for row in fresh.values()
    ]


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_it_opens_whole(release, database_url, tmp_path):
    answers, queued = restore(release, database_url, tmp_path)
    with Listening(tmp_path, database_url=database_url, workers=0) as server, server.api() as api:
        assert read_again(api, answers) == answers
    with Process(tmp_path, database_url=database_url) as server, server.api() as api:
        assert [row["score"] for row in api.standings(api.finish(queued)).values()] == [1.4, 0.9]
        assert_is_replayed(api, answers[f"{CONTEST}/leaderboard"]["version"])
        kept = {path: then for path, then in answers.items() if not path.startswith(CONTEST)}
        assert read_again(api, kept) == kept


def test_a_finished_contest_stays_as_it_is(database_url, tmp_path):
    finish = "UPDATE contests SET phase = 'finished'"
    answers, _ = restore(RELEASES[0], database_url, tmp_path, finish, NAMED_AS_ITS_AUTHOR)
    table = {path: then for path, then in answers.items() if path.startswith(f"{CONTEST}/")}
    with Listening(tmp_path, database_url=database_url, workers=0) as server, server.api() as api:
        with closing(Database(database_url or f"sqlite:///{tmp_path}/arena.db")) as database:
            assert rounds.due(database) == []
        del table[f"{CONTEST}/entries/2"]
        assert read_again(api, table) == table


def test_an_open_contest_no_longer_shows_an_entry_under_its_authors_name(database_url, tmp_path):
    answers, _ = restore(RELEASES[0], database_url, tmp_path, NAMED_AS_ITS_AUTHOR)
    then = answers[f"{CONTEST}/leaderboard"]
    with Listening(tmp_path, database_url=database_url, workers=0) as server, server.api() as api:
        name, board = api.read(f"{CONTEST}/entries/2")["name"], api.read(f"{CONTEST}/leaderboard")
        assert {row["name"] for row in board["items"]} == {name, "tit-for-tat"}
        assert name != "entry"
        assert [row["score"] for row in board["items"]] == [row["score"] for row in then["items"]]
        assert api.get(f"{CONTEST}/leaderboard?version={then['version'] - 1}").status_code == 409
        match = api.items(f"{CONTEST}/matches", player=name)[0]
        assert name in api.read(f"{CONTEST}/matches/{match['id']}/history")["players"]
    with Process(tmp_path, database_url=database_url) as server, server.api() as api:
        assert_is_replayed(api, then["version"])
        assert api.read(f"{CONTEST}/entries/2")["standing"]["name"] == name
