"""Exports hold what the JSON routes do."""

import codecs
import csv
import io
import json

import pytest

from app.local import named
from tests.api.test_insight import HEDGE, SEA, SETTINGS

ROADS = {
    "game": {
        "kind": "shortest_path",
        "edges": [["s", "a"], ["a", "t"], ["s", "t"]],
        "source": "s",
        "target": "t",
    },
    "players": [HEDGE, named("leader", "perturbed_leader", refresh=True)],
    "opponents": [named("traffic", "random_costs", base=[1, 1, 2])],
    "turns": 40,
}
CASES = SETTINGS | {"roads": ROADS}


def table(api, address):
    response = api.get(address)
    assert response.headers["Content-Type"].startswith("text/csv")
    assert response.content.startswith(codecs.BOM_UTF8)
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))


def lines(api, path):
    return [json.loads(line) for line in api.get(f"{path}/histories.jsonl").content.splitlines()]


@pytest.mark.parametrize("case", CASES)
def test_matches_and_histories(sqlite_api, case):
    path = sqlite_api.play(**CASES[case], repetitions=3)
    matches = sqlite_api.items(f"{path}/matches")
    rows = sorted(table(sqlite_api, f"{path}/matches.csv"), key=lambda row: int(row["id"]))
    written = sorted(lines(sqlite_api, path), key=lambda line: line["id"])
    for match, row, line in zip(matches, rows, written, strict=True):
        totals = [float(row[key]) if row[key] else None for key in ("row_total", "column_total")]
        assert (totals, [row["row"], row["column"]]) == (match["totals"], match["players"])
        assert all(int(row[key]) == match[key] for key in ("id", "repetition", "turns"))
        history = sqlite_api.read(f"{path}/matches/{match['id']}/history")
        del history["next"]
        assert line == history | {"id": match["id"], "repetition": match["repetition"]}


def test_a_long_match_is_several_lines(api):
    path = api.play([SEA], opponents=["random"], turns=270_000, repetitions=2, regret=False)
    written = lines(api, path)
    assert [line["start"] for line in written] == [0, 100_000, 200_000] * 2
    for line in written[-2:]:
        address = f"{path}/matches/{line['id']}/history"
        history = api.read(address, start=line["start"], limit=100_000)
        assert all(line[key] == history[key] for key in ("actions", "payoffs", "experts", "turns"))


def test_names_stay_text(sqlite_api):
    names = ["=1+1", 'a,"b"\né']
    players = [named(n, "constant", play=a) for n, a in zip(names, "DC", strict=True)]
    path = sqlite_api.play(players, turns=2)
    first, second = table(sqlite_api, f"{path}/standings.csv")
    assert (first["name"], first["score_low"], first["wins"]) == ("'=1+1", "5.0", "10")
    assert (second["name"], second["score_difference"]) == (names[1], "-5.0")
    assert {row["row"] for row in table(sqlite_api, f"{path}/matches.csv")} == {"'=1+1", names[1]}
    assert {line["players"][0] for line in lines(sqlite_api, path)} == set(names)


def test_a_manifest_outlives_the_stored_definitions(api):
    stored = {
        "games/manifest-game": api.read("/v1/games/prisoners-dilemma")["definition"],
        "strategies/manifest-coin": {"kind": "constant", "play": {"C": 0.3, "D": 0.7}},
        "strategies/manifest-sea": {"kind": "sea", "experts": ["manifest-coin", "tit-for-tat"]},
    }
    for address, definition in stored.items():
        collection, name = address.split("/")
        api.post(f"/v1/{collection}", json=named(name, **definition)).raise_for_status()
    players = ["manifest-sea", "manifest-coin", "grudger", HEDGE]
    path = api.play(players, game="manifest-game", seed=None, noise=0.1, prob_end=0.05)
    for address in stored:
        api.delete(f"/v1/{address}").raise_for_status()
    again = api.play(**api.read(f"{path}/manifest"))
    for route in ("histories.jsonl", "standings.csv", "regret", "manifest"):
        assert api.get(f"{again}/{route}").content == api.get(f"{path}/{route}").content


def test_only_the_manifest_is_there_before_the_end(sqlite_api):
    path = sqlite_api.queue([SEA], opponents=["random"], turns=10**9, repetitions=1)
    sqlite_api.post(f"{path}/cancel").raise_for_status()
    assert sqlite_api.read(f"{path}/manifest")["turns"] == 10**9
    assert sqlite_api.get(f"{path}/histories.jsonl").status_code == 409
