"""One job through each thing that users call, with 4 entrants and with 200."""

import json
import subprocess
import sys

from app.client import Client
from app.local import named
from benchmarks.bench import duration, seconds, show
from harness.servers import ADMIN_KEY, ROOT

HEADER = ("What", "4 entrants", "200 entrants")


def run(bench):
    api, server = bench.api, bench.server
    client = Client(server.url, ADMIN_KEY)
    rosters = [
        [named("learner", "sea_plus"), *bench.inputs.automata(size - 1)] for size in (4, 200)
    ]
    files = [server.folder / f"{len(roster)}.json" for roster in rosters]
    for file, roster in zip(files, rosters, strict=True):
        file.write_text(json.dumps({"game": "prisoners-dilemma", "players": roster, "noise": 0.05}))

    def row(name, work, inputs, times=3):
        show(name, *(duration(seconds(work, times, each)) for each in inputs))

    def arena(*arguments, **settings):
        environment = server.environment | {"ARENA_URL": server.url} | settings
        command = [sys.executable, "-m", "app", *arguments]
        subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, check=True)

    row("HTTP: POST to standings", lambda roster: bench.play(roster, noise=0.05), rosters)
    row(
        "Client: `run` and `standings`",
        lambda r: list(client.run(r, noise=0.05).standings()),
        rosters,
    )
    row("`arena run`", lambda file: arena("run", file), files)

    ids = [api.read(api.play(roster, noise=0.05))["id"] for roster in rosters]
    row("`arena standings`", lambda id: arena("standings", id), ids)
    row("`arena export`, matches", lambda id: arena("export", "matches", id), ids)
    for name, page in {
        "tournament": "",
        "player": "/entrant?name=learner",
        "pairing": "/pairing?player=learner&opponent=automaton 1",
        "match": "/matches/0",
    }.items():
        addresses = [f"/tournaments/{id}{page}" for id in ids]
        row(f"The {name} page, first view", lambda a: api.get(a).raise_for_status(), addresses, 1)
    show("`arena --help`", duration(seconds(arena, 5, "--help")), "")

    server.stop()
    alone = {"ARENA_URL": "", "ARENA_PORT": str(server.port)}
    row("`arena run` with no server", lambda file: arena("run", file, **alone), files, 1)
