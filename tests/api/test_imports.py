"""Files are imported without a key, and their answers are played as they come."""

import csv
import io
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from app.local import named
from tests.outside_data import outside

LEADER = named("leader", "follow_the_leader")
SLIDES = ".2 .5 1 .5\n.7 .2 .3 .1\n.3 .6 .8 1\n.1 .6 .4 0\n.5 .2 .3 .4\n"


@pytest.fixture
def send(sqlite_server):
    with sqlite_server.api(key=None) as api:

        def post(kind, content, status=200, headers=None, **options):
            address = f"/v1/imports/{kind}"
            response = api.post(address, content=content, params=options, headers=headers)
            assert response.status_code == status, response.text
            return response.json()

        yield post


def play_table(api, table, players):
    path = api.play(players, game=table["game"], opponents=[table["opponent"]], repetitions=1)
    return path, [f"{path}/matches/{match['id']}" for match in api.items(f"{path}/matches")]


@pytest.mark.parametrize(
    "media", ["application/json", "application/x-www-form-urlencoded", "multipart/form-data"]
)
def test_the_table_of_the_slides(send, sqlite_api, media):
    table = send("csv", SLIDES, headers={"Content-Type": media})
    path, (match,) = play_table(sqlite_api, table, [LEADER])
    assert sqlite_api.read(f"{match}/history")["actions"][0] == ["e1", "e1", "e4", "e1", "e1"]
    assert sqlite_api.read(match)["totals"][0] == pytest.approx(2.5)
    assert sqlite_api.items(f"{path}/regret")[0]["best_decision_cost"] * 5 == pytest.approx(1.8)


def test_costs_that_go_round_defeat_the_leader(send, sqlite_api):
    table = send("csv", "1,0,0,0\n0,1,0,0\n0,0,1,0\n0,0,0,1\n" * 2500)
    path, _ = play_table(sqlite_api, table, [LEADER, named("FPL", "perturbed_leader")])
    leader, perturbed = sqlite_api.items(f"{path}/regret")
    assert (leader["score"], leader["best_decision_cost"]) == (1, 0.25)
    assert perturbed["external_regret"] <= perturbed["regret_bound"]


def test_csv_options(send):
    saved = "x;y;z\n7;é;1.234\n9;b;2\n".encode("cp1252")
    assert "not text in UTF-8" in send("csv", saved, 422, encoding="utf-8")["detail"]
    table = send("csv", saved, encoding="cp1252", decimal=",", labels=[1, 2], name="mine")
    assert table["opponent"] == named("mine", "cost_table", costs=[[1234], [2]])
    assert send("csv", saved, 422, decimals=",")["errors"][0]["field"] == "decimals"
    assert send("csv", "a,b\n1,2\n3,n/a\n", 422)["line"] == 3


def test_the_weights_give_the_reference_forecasts(send, sqlite_api):
    def read(name):
        header, *rows = csv.reader(io.StringIO(outside(f"forecasts/{name}.csv").read_text()))
        return header[1:], np.array([row[1:] for row in rows], float)

    (names, loads), (columns, expected) = map(
        read, ("opera_load_experts", "opera_reference_predictions")
    )
    forecasts, errors = loads[:, 1:], io.StringIO()
    csv.writer(errors).writerows([names[1:], *((forecasts - loads[:, :1]) ** 2).tolist()])
    players = [
        named("EWA_plain", "hedge", eta=1e-7),
        named("FS_plain", "fixed_share", eta=1e-7, alpha=0.01),
    ]
    for match in play_table(sqlite_api, send("csv", errors.getvalue()), players)[1]:
        trace = sqlite_api.read(f"{match}/trace")
        learner, column = trace["learners"][0], columns.index(trace["players"][0])
        assert learner["experts"] == names[1:]
        predicted = (learner["figures"]["weights"] * forecasts).sum(axis=1)
        assert predicted == pytest.approx(expected[:, column], rel=1e-9)


def network(send, name, target):
    return send("tntp", outside(f"tntp/{name}_net.tntp").read_bytes(), source=1, target=target)


@pytest.mark.parametrize(
    ("name", "target", "cost"),
    [("SiouxFalls", 20, 22), ("ChicagoSketch", 387, 54.72), ("Anaheim", 38, 12.943779842)],
)
def test_free_flow(send, sqlite_api, name, target, cost):
    roads = network(send, name, target)
    roads["opponent"] = named("free", "cost_table", costs=[roads["costs"]] * 3)
    path, (match,) = play_table(sqlite_api, roads, [LEADER])
    assert sqlite_api.read(f"{match}/history")["payoffs"][0][-1] == pytest.approx(cost, abs=1e-8)
    assert sqlite_api.read(f"{match}/trace")["learners"] == [None, None]
    assert sqlite_api.get(f"{path}/outcomes").status_code == 409


def test_storage_does_not_grow_as_turns_times_edges(send, sqlite_api, sqlite_server):
    path = sqlite_api.play(
        [named("FPL", "perturbed_leader", refresh=True)],
        game=network(send, "ChicagoSketch", 387)["game"],
        opponents=[named("traffic", "random_costs")],
        turns=100_000,
        repetitions=1,
    )
    file = sqlite_server.folder / "arena.db"
    with closing(sqlite3.connect(file)) as database:
        query = "SELECT sum(length(content)) FROM {} WHERE tournament_id = ?"
        stored = sum(
            database.execute(query.format(table), [path.split("/")[-1]]).fetchone()[0]
            for table in ("chunks", "scores", "documents")
        )
    assert stored < 30 * 100_000, "a turn has 2,950 costs"


def test_gambit_games(send, sqlite_api):
    head = 'NFG 1 R "" { "A" "B" } '
    game = send("nfg", head + "{2 3} 1 7 4 10 2 8 5 11 3 9 6 12")["game"]
    assert np.array(game["payoffs"])[..., 0].tolist() == [[1, 2, 3], [4, 5, 6]]
    assert np.array(game["payoffs"])[..., 1].tolist() == [[7, 8, 9], [10, 11, 12]]
    sqlite_api.post("/v1/games", json=named('é "2×3"', **game)).raise_for_status()
    assert send("nfg", sqlite_api.get('/v1/games/é "2×3"/nfg').content)["game"] == game
    for count in (7, 9):
        assert "needs 8 payoffs" in send("nfg", head + "{2 2}" + " 1" * count, 422)["detail"]
    assert "has 3" in send("nfg", outside("nfg/2x2x2.nfg").read_bytes(), 422)["detail"]
