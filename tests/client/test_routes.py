"""The client against a real server."""

import hashlib
import json
import re
from datetime import UTC, datetime

import numpy as np
import pytest

from app.client import Client, RefusedError, UnfinishedError, connection, matches
from harness.servers import ADMIN_KEY

ODD = "client ?#%2F ü\\ =1+1"
CYCLE = {"kind": "cycle", "play": ["C", "C", "D"]}
ENDLESS = {"turns": 10**8, "repetitions": 20, "noise": 0.1}


@pytest.fixture
def client(sqlite_server):
    with Client(sqlite_server.url, ADMIN_KEY) as client:
        yield client


def tour_definitions(client):
    matrix = client.games.get("prisoners-dilemma")["definition"]
    for shelf, definition in ((client.games, matrix), (client.strategies, CYCLE)):
        assert shelf.add(ODD, definition)["version"] == 1
        assert shelf.add(ODD, definition, "again", new_version=True)["version"] == 2
        assert shelf.get(ODD, version=1)["description"] == ""
        assert [found["name"] for found in shelf.search(ODD)] == [ODD]
        assert shelf.publish(ODD)["public"]
        shelf.delete(ODD)
    assert client.imports.nfg(client.games.nfg("prisoners-dilemma").encode())["game"] == matrix
    costs = client.imports.csv(b"a;b\n0,5;1\n", name="day", header=True, labels=[0])["opponent"]
    assert (costs["name"], costs["definition"]["costs"]) == ("day", [[0.5, 1]])
    assert client.imports.tntp(b"<END OF METADATA>\n1 2 9 9 1.5 ;\n", 1, 2)["costs"] == [1.5]
    copier = client.imports.axelrod(b'{"four_vector": [1, 0, 1, 0]}')["definition"]
    long_run = client.long_run({"name": "copier", "definition": copier}, "alternator")
    assert long_run["payoffs"] == pytest.approx([2.5, 2.5])
    assert client.best_response("tit-for-tat", turns=10)["total"] == 32


def tour_tournaments(client):
    seen, pair = [], ("hedge", "always-defect")
    played = client.run([*pair, "tit-for-tat"], turns=np.int64(20), on_progress=seen.append)
    assert seen[-1] == played.read() == list(played.events())[-1]
    assert next(client.tournaments("finished"))["id"] == played.id
    standings = list(played.standings())
    assert played.payoffs(top=1)["rows"] == [standings[0]["name"]]
    assert list(client.run(**played.manifest()).standings()) == standings
    match = next(played.matches(*pair))
    assert played.match(match["id"]) == match
    history = played.history(match["id"])
    assert list(map(sum, history["payoffs"])) == match["totals"]
    assert history["actions"] in [line["actions"] for line in played.histories()]
    assert next(played.regret(*pair))["learner"] == "hedge"
    assert next(played.outcomes("always-defect"))["cooperation_rate"] == 0
    assert len(played.curves(*pair, points=5)["mean"]) == 5
    assert played.trace(match["id"], turns=3)["turns"] == [0, 1, 2]
    assert played.replicator(list(pair), start=[1, 3])["shares"][0] == [0.25, 0.75]
    assert played.fixation(population=4)["neutral"] == 0.25
    assert b"".join(played.export("standings.csv")).count(b"\n") == 4
    assert b"tit-for-tat" in b"".join(played.export("matches.csv"))
    assert played.publish()["public"]
    played.delete()

    endless = client.queue(["random", "hedge"], **ENDLESS)
    with pytest.raises(UnfinishedError, match="still under way"):
        endless.wait(timeout=0)
    assert endless.cancel()["status"] == "cancelled"
    with pytest.raises(UnfinishedError, match="was cancelled"):
        endless.wait()


def tour_keys(client):
    assert client.whoami()["role"] == "admin"
    key = client.keys.create("client", "organiser")
    assert client.keys.rotate(key["id"])["key"] != key["key"]
    client.keys.revoke(key["id"])
    assert client.keys.for_class(ODD, ["Ada", "Ada"])["skipped"] == ["Ada"]
    assert b"Alan,arena_" in client.keys.for_class_as_csv(ODD, b"Alan\n")
    assert {key["name"] for key in client.keys.list(ODD)} == {"Ada", "Alan"}


def tour_contests(client):
    contest = client.create_contest(ODD, house=["always-defect"], turns=30, joinable=True)
    assert next(client.contests())["name"] == ODD
    changed = contest.change(closes_at=datetime(2999, 1, 1, tzinfo=UTC))
    assert contest.join(changed["join_code"], "Grace")["role"] == "entrant"
    assert contest.practise(CYCLE)["score"] == pytest.approx(1 / 3)
    entry = contest.submit("cycler", CYCLE, idempotency_key="once")
    assert contest.submit("cycler", CYCLE, idempotency_key="once") == contest.entry(entry["id"])
    assert [each["status"] for each in contest.entries(mine=True)] == ["active"]
    assert next(contest.results(entry["id"]))["opponent"] == "always-defect"
    match = contest.match(next(contest.matches("cycler"))["id"])
    assert ["C", "D"] in contest.history(match["id"], start=1, turns=2)["actions"]
    assert list(contest.identical()) == []
    assert contest.disqualify(entry["id"], "late")["disqualified"] == "late"
    assert contest.reinstate(entry["id"])["disqualified"] is None
    contest.close()
    assert list(contest.events())[-1]["final"]
    final = contest.wait()
    sealed = hashlib.sha256(f"{final['final_seed']}:{final['final_salt']}".encode())
    assert sealed.hexdigest() == final["final_hash"]
    assert [row["name"] for row in contest.leaderboard()["items"]] == ["always-defect", "cycler"]
    assert b"cycler" in contest.grades()
    contest.delete()


def test_every_route_is_covered(client, sqlite_api, monkeypatch):
    monkeypatch.setattr("app.client.contests.PAGE_SIZE", 1)
    called = set()
    client._connection.http.event_hooks["request"].append(
        lambda request: called.add(f"{request.method} {request.url.raw_path.decode()}")
    )
    assert client.is_alive()
    assert client.is_ready()
    assert "# TYPE" in client.metrics()
    for tour in (tour_definitions, tour_tournaments, tour_keys, tour_contests):
        tour(client)
    paths = sqlite_api.read("/openapi.json")["paths"]
    routes = [f"{method.upper()} {path}" for path in paths for method in paths[path]]
    patterns = [re.sub(r"{\w+}", "[^/]+", route) + r"(\?.*)?" for route in routes]
    assert [p for p in patterns if not any(re.fullmatch(p, call) for call in called)] == []


def test_pages_are_joined(client, monkeypatch):
    played = client.run(["hedge", "random"], turns=25, repetitions=3)
    listed = list(played.matches("hedge"))
    whole = played.history(listed[-1]["id"])
    monkeypatch.setattr(connection, "PAGE_SIZE", 2)
    monkeypatch.setattr(matches, "TURNS_A_PAGE", 4)
    assert list(played.matches("hedge")) == listed
    assert played.history(listed[-1]["id"]) == whole
    part = played.history(listed[-1]["id"], start=3, turns=10)
    assert part["actions"] == [side[3:13] for side in whole["actions"]]


def test_a_line_of_histories_is_not_split_inside_a_name(client):
    name = "a\u2028b\x85c"
    played = client.run([{"name": name, "definition": CYCLE}], turns=3, repetitions=1)
    (line,) = played.histories()
    assert line["players"] == [name, name]
    assert json.loads(b"".join(played.export("histories.jsonl"))) == line


def test_a_refusal_carries_its_fields_and_fault(client):
    with pytest.raises(RefusedError, match="tit-for-tat") as refusal:
        client.run(["random", "tit-for-tot"])
    assert (refusal.value.status, list(refusal.value.fields)) == (422, ["players[1]"])
    with pytest.raises(RefusedError) as refusal:
        client.run(["random"], noise=float("nan"))
    assert list(refusal.value.fields) == ["noise"]
    program = {"kind": "python", "source": "def strategy(*_):\n    return 1 / 0"}
    with pytest.raises(RefusedError) as refusal:
        client.run([{"name": "divider", "definition": program}])
    assert refusal.value.fault["line"] == 2
