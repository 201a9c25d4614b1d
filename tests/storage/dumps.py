"""Loading a release's dump into an empty database."""

import sqlite3
from contextlib import closing

import psycopg


def run_script(script, database_url, folder):
    if database_url:
        with psycopg.connect(database_url) as connection:
            connection.execute(script)
    else:
        with closing(sqlite3.connect(folder / "arena.db")) as connection:
            connection.executescript(script)
