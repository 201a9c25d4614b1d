from urllib.parse import quote

import pytest

from app.local import named

DONATION = {
    "kind": "matrix",
    "actions": [["C", "D"]] * 2,
    "payoffs": [[[2, 2], [-1, 3]], [[3, -1], [0, 0]]],
}


def test_edits_and_deletions_leave_past_results_alone(api):
    assert api.post("/v1/games", json={"name": "gift", "definition": DONATION}).status_code == 201
    created = api.post("/v1/strategies", json=named("Moody 100%", "constant", play="D"))
    address = created.headers["Location"]
    assert address == f"/v1/strategies/{quote('Moody 100%')}"
    past = api.play(["Moody 100%", "always-cooperate"], game="gift")
    before = api.standings(past)

    edited = api.put(address, json={"definition": {"kind": "constant", "play": "C"}})
    assert edited.json()["version"] == 2
    assert api.read(address, version=1)["definition"] == {"kind": "constant", "play": "D"}
    assert (
        api.standings(api.play(["moody100%", "always-cooperate"], game="gift"))["Moody 100%"][
            "score"
        ]
        == 2
    )

    assert [api.delete(path).status_code for path in (address, "/v1/games/gift")] == [204, 204]
    assert api.get(address).status_code == 404
    assert api.standings(past) == before
    assert before["Moody 100%"]["score"] == 3


def test_lists_hold_stored_and_built_in_definitions(api):
    api.post("/v1/games", json={"name": "listed", "definition": DONATION, "description": "A hunt"})
    assert {"listed", "prisoners-dilemma", "shapley"} <= {
        game["name"] for game in api.items("/v1/games", limit=3)
    }
    assert [game["name"] for game in api.items("/v1/games", q="hunt")] == ["listed", "stag-hunt"]


@pytest.mark.parametrize("name", ["tit-for-tat", "Tit For Tat", "TFT", "tit_for_tat"])
def test_a_name_is_found_however_it_is_typed(sqlite_api, name):
    assert sqlite_api.read(f"/v1/strategies/{name}")["name"] == "tit-for-tat"


def test_a_name_is_taken_once(api):
    body = named("taken", "cycle", play=["C"])
    assert [api.post("/v1/strategies", json=body).status_code for _ in range(2)] == [201, 409]
    assert api.post("/v1/strategies", json=body | {"name": "grudger"}).status_code == 409
    assert api.delete("/v1/strategies/grudger").status_code == 403


def test_a_version_cannot_close_a_circle_of_experts(api):
    api.post("/v1/strategies", json=named("inner", "hedge"))
    api.post("/v1/strategies", json=named("outer", "sea", experts=["inner"]))
    response = api.put("/v1/strategies/inner", json=named("inner", "hedge", experts=["outer"]))
    assert response.status_code == 422
    assert "includes itself" in response.json()["detail"]
    assert api.read("/v1/strategies/inner")["version"] == 1


def test_names_cannot_unfold_without_bound(sqlite_api):
    below, statuses = ["tit-for-tat"], []
    for level in range(4):
        experts = [named(f"copy {copy}", "hedge", experts=below) for copy in range(20)]
        response = sqlite_api.post(
            "/v1/strategies", json=named(f"level-{level}", "sea", experts=experts)
        )
        below = [f"level-{level}"]
        statuses.append(response.status_code)
    assert statuses[:3] == [201, 201, 422]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (named("a/b", "hedge"), "no '/'"),
        (named("nul\x00", "hedge"), "printable"),
        (
            named(
                "gap",
                "automaton",
                start="a",
                states={
                    "a": {"play": "C", "next": {"C": "a", "D": "b"}},
                    "b": {"play": "D", "next": {"D": "a"}},
                },
            ),
            "no transition",
        ),
        (named("misfit", "constant", play="C") | {"game": "shapley"}, "no action 'C'"),
        (named("broken", "python", source="def strategy(:"), "line 1"),
    ],
)
def test_a_bad_strategy_is_not_stored(api, body, cause):
    response = api.post("/v1/strategies", json=body)
    assert response.status_code == 422
    assert cause in response.json()["detail"]
    assert body["name"] not in {item["name"] for item in api.items("/v1/strategies")}


def test_the_documented_examples_work(sqlite_api):
    schemas = sqlite_api.read("/openapi.json")["components"]["schemas"]
    for schema, path in (
        ("NewGame", "games"),
        ("NewStrategy", "strategies"),
        ("NewTournament", "tournaments"),
    ):
        assert sqlite_api.post(f"/v1/{path}", json=schemas[schema]["examples"][0]).is_success
    assert "https://" not in sqlite_api.get("/docs").text
