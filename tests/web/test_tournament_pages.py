import pytest

from tests.contests import constant, program
from tests.pages import HOSTILE, crawl, read

GRAPH = {
    "kind": "shortest_path",
    "edges": [["s", HOSTILE[0]], [HOSTILE[0], "t"], ["s", HOSTILE[2]], [HOSTILE[2], "t"]],
    "source": "s",
    "target": "t",
}
WEATHER = [{"name": HOSTILE[1], "definition": {"kind": "random_costs"}}]
FAILS_LATE = program("print('<b hostile>')\nreturn game.actions[0] if len(mine) < 35 else 1 / 0")
LOPSIDED = {
    "kind": "matrix",
    "actions": [HOSTILE[:2], ["x", "y", HOSTILE[2]]],
    "payoffs": [[[1e15, 0], [-3, 1e-9], [0, 0]], [[2, 2], [0, -1], [5, 1]]],
}


def named(name, definition):
    return {"name": name, "definition": definition}


LEARNER = named(HOSTILE[0], {"kind": "sea", "experts": [named(n, constant("C")) for n in HOSTILE]})
TOURNAMENTS = {
    "dilemma": {"players": [LEARNER, named(HOSTILE[2], constant("D")), "random"], "noise": 0.1},
    "one player": {"players": ["hedge"]},
    "one turn": {"players": ["hedge", "grudger"], "turns": 1, "repetitions": 1},
    "random end": {"players": ["sea", "random"], "prob_end": 0.2},
    "asymmetric": {"players": ["hedge", "eee"], "game": LOPSIDED},
    "opponents": {"players": ["hedge", "random"], "opponents": ["sea", "random"]},
    "edges": {"players": ["sea", "random", "grudger"], "edges": [["sea", "random"]]},
    "a failure": {"players": [named(HOSTILE[1], FAILS_LATE), "hedge", "random"]},
    "all fail": {"players": [named(name, FAILS_LATE) for name in "ab"]},
    "paths": {"players": ["hedge", "lazy-leader"], "game": GRAPH, "opponents": WEATHER},
    "costs": {
        "players": ["sea", named("fixed", constant("b"))],
        "game": {"kind": "expert_costs", "actions": [*"abcdefghi", *HOSTILE]},
        "opponents": WEATHER,
    },
}


def play(api, **settings):
    return api.play(**{"turns": 40, "repetitions": 2} | settings).removeprefix("/v1")


@pytest.mark.parametrize("case", TOURNAMENTS)
def test_every_link_leads_to_a_page_on_which_names_are_text(sqlite_api, case):
    page = play(sqlite_api, name=HOSTILE[1], **TOURNAMENTS[case])
    found = crawl(sqlite_api, page, each=4)
    assert HOSTILE[1] in found[page].text
    assert any("/entrant?" in address for address in found)
    if case != "all fail":
        assert any(address.endswith("/score") for address in found)


def test_the_pages_show_the_scores(sqlite_api):
    page = play(sqlite_api, players=["always-defect", "tit-for-tat"], turns=10)
    assert "1 always-defect 1.400 ± 0.000 2–0–0 2 tit-for-tat 0.900" in read(sqlite_api, page).text
    cells = read(sqlite_api, f"/parts{page}/payoffs").values("title")
    assert "tit-for-tat against always-defect: 0.900" in cells
    assert "tit-for-tat 10% C,D 10% D,D 90%" in read(sqlite_api, f"/parts{page}/outcomes").text
    match = read(sqlite_api, f"{page}/matches/2")
    assert "tit-for-tat played C D D D D D D D D D" in match.values("aria-label")
    assert "always-defect earned 14 1.400 per turn" in match.text


@pytest.mark.parametrize(
    "shown", [("1,200.510", "1,200.526", "1,200.548"), ("0.02101", "0.02102", "0.02104")]
)
def test_close_costs_are_told_apart(sqlite_api, shown):
    base = [float(cost.replace(",", "")) for cost in shown]
    page = play(
        sqlite_api,
        players=[named(action, constant(action)) for action in "abc"],
        game={"kind": "expert_costs", "actions": [*"abc"]},
        opponents=[named("steady", {"kind": "random_costs", "base": base, "spread": 0})],
    )
    for address in (page, f"/parts{page}/regret"):
        assert set(shown) <= set(read(sqlite_api, address).text.split())
    cells = read(sqlite_api, f"/parts{page}/payoffs").text.split()
    assert len({cells[cells.index(player) + 1] for player in "abc"}) == 3


def test_the_best_decision_stands_beside_its_own_cost(sqlite_api):
    game = {"kind": "expert_costs", "actions": [*"abcd"]}
    costs = [named("costs", {"kind": "random_costs"})]
    page = play(sqlite_api, players=["hedge"], game=game, opponents=costs, repetitions=10)
    (item,) = sqlite_api.items(f"/v1{page}/regret")
    best = min(item["experts"], key=lambda expert: expert["score_alone"])
    shown = read(sqlite_api, f"/parts{page}/pairing?player=hedge&opponent=costs").text
    cost, name = shown.partition("Best decision on average")[2].split()[:2]
    assert (float(cost), name) == (pytest.approx(best["score_alone"], abs=1e-3), best["name"])


def test_an_entrant_is_shown_from_both_seats(sqlite_api):
    players = [named("heads", constant("H")), named("same", constant("H"))]
    page = play(sqlite_api, players=players, game="matching-pennies")
    shown = read(sqlite_api, f"{page}/entrant?name=heads").text
    assert "same from the row seat −1.000 1.000 same from the column seat 1.000 −1.000" in shown


def test_a_path_is_shown_by_its_nodes(sqlite_api):
    costs = [named("table", {"kind": "cost_table", "costs": [[0, 0, 1, 1]] * 40})]
    players = [named("steady", {"kind": "follow_the_leader"})]
    page = play(sqlite_api, players=players, game=GRAPH, opponents=costs)
    paths = read(sqlite_api, f"/parts{page}/matches/2/paths")
    assert f"s → {HOSTILE[0]} → t" in paths.text
    assert HOSTILE[2] in paths.text


def test_long_lists_and_matches_are_paged(sqlite_api):
    players = [named(f"player {n:02}", constant("C")) for n in range(60)]
    page = play(sqlite_api, players=players, turns=450, repetitions=1)
    assert "51–60 of 60" in read(sqlite_api, f"{page}?start=50").text
    found = read(sqlite_api, f"{page}?q=PLAYER+59").text
    assert "player 59" in found
    assert "player 58" not in found
    assert len(read(sqlite_api, f"/parts{page}/payoffs").values("style")) == 12 * 12
    assert "400–449 of 450" in read(sqlite_api, f"{page}/matches/1?start=400").text
    assert "had ended" in read(sqlite_api, f"{page}/matches/1?start=450").text


def test_a_cancelled_tournament_says_so(sqlite_api):
    path = sqlite_api.queue(["random", "sea"], turns=10**8, repetitions=1)
    page = path.removeprefix("/v1")
    assert "The results appear here" in read(sqlite_api, page).text
    assert "Cancel the tournament" in read(sqlite_api, page).text
    other = {
        "Authorization": "Bearer " + sqlite_api.post("/v1/keys", json={"name": "x"}).json()["key"]
    }
    seen_by_another = sqlite_api.get(page, headers=other).text
    assert "Sign out" in seen_by_another
    assert "Cancel the tournament" not in seen_by_another
    sqlite_api.post(f"{path}/cancel")
    assert "Cancelled" in read(sqlite_api, page).text
    assert "'cancelled'" in read(sqlite_api, f"{page}/matches/0", 409).text


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/tournaments/<img hostile>", 404, "no tournament '<img hostile>'"),
        ("/strategies/tit-for-tot", 404, "did you mean 'tit-for-tat'"),
        ("/contests?start=-1", 422, "greater than or equal to 0"),
        ("/strategies?q=%00", 422, "NUL"),
        ("/games/a/b", 404, "Not Found"),
    ],
)
def test_an_error_is_a_page(sqlite_api, address, status, cause):
    assert cause in read(sqlite_api, address, status).text


def test_the_api_stays_json_and_does_not_list_the_pages(sqlite_api):
    refusal = sqlite_api.get("/v1/nothing", headers={"Accept": "text/html"})
    assert refusal.json()["status"] == 404
    sections = {path.split("/")[1] for path in sqlite_api.read("/openapi.json")["paths"]}
    assert sections <= {"v1", "healthz", "readyz", "metrics"}
