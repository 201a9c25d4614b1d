"""The procedures of docs/deployment.md, and the space that a deletion frees."""

import sqlite3
from contextlib import closing

from harness.servers import Process
from tests.faults import WORK, results, under_way


def back_up(folder, url, request):
    """The settings of a server on the restored copy."""
    restored = folder / "restored"
    restored.mkdir()
    if url is None:
        with closing(sqlite3.connect(folder / "arena.db")) as connection:
            connection.execute("VACUUM INTO ?", [str(restored / "arena.db")])
        return {"folder": restored}
    postgres = request.getfixturevalue("postgres")
    copy = postgres.new_database()
    postgres.run("pg_dump", "--format=custom", "--file=arena.dump", url)
    postgres.run("pg_restore", "--no-owner", f"--dbname={copy}", "arena.dump")
    return {"folder": restored, "database_url": copy}


def test_a_backup_taken_in_mid_tournament_restores_and_goes_on(tmp_path, database_url, request):
    with Process(tmp_path, database_url=database_url) as server:
        api = server.api()
        paths = [api.play(["grudger", "random"]), api.queue(**WORK)]
        under_way(api, paths[1])
        restored = back_up(tmp_path, database_url, request)
        originals = [results(api, path) for path in paths]
    with Process(**restored) as server:
        assert [results(server.api(), path) for path in paths] == originals


def test_deleting_a_tournament_frees_its_space(sqlite_server, sqlite_api):
    def size():
        return sum(file.stat().st_size for file in sqlite_server.folder.glob("arena.db*"))

    path = sqlite_api.play(["random"], turns=10**6, repetitions=100)
    full = size()
    sqlite_api.delete(path)
    assert size() < full - 20e6
