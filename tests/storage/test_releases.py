"""What each release stored opens whole, and the work that it queued finishes."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from tests.servers import Process

RELEASES = sorted(Path(__file__).with_name("releases").iterdir())


def cut_to(now, then):
    """An answer without the fields that later releases have added."""
    if isinstance(then, dict):
        return {key: cut_to(now[key], value) for key, value in then.items()}
    if isinstance(then, list):
        return [cut_to(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_it_opens_whole(release, database_url, tmp_path):
    name = "postgres" if database_url else "sqlite"
    dump, recorded = ((release / f"{name}.{kind}").read_text() for kind in ("sql", "json"))
    if database_url:
        with psycopg.connect(database_url) as connection:
            connection.execute(dump)
    else:
        with closing(sqlite3.connect(tmp_path / "arena.db")) as connection:
            connection.executescript(dump)
    answers, queued = json.loads(recorded).values()
    with Process(tmp_path, database_url=database_url) as server:
        api = server.api()
        assert {
            address: cut_to(api.read(address), answers[address]) for address in answers
        } == answers
        assert [row["score"] for row in api.standings(api.finish(queued)).values()] == [1.4, 0.9]
