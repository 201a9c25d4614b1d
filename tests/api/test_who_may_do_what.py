"""Every route of the OpenAPI document, by role."""

import re

import pytest

from tests.contests import Contest, answer, bearer, constant, program
from tests.servers import ADMIN_KEY, Process

ROLES = (None, "stranger", "author", "other organiser", "organiser", "admin")
PUBLIC = (200,) * 6
AUTHOR = (403, 403, 200, 403, 200, 200)


def any_key(status):
    return (401, *[status] * 5)


def organisers(status):
    return (401, 403, 403, status, status, status)


def owner(status):
    return (401, 403, 403, 403, status, status)


ENTRY = {"name": "{role}", "definition": constant("C")}
# In the order in which they are tried: the later ones change what the earlier ones need.
EXPECTED = {
    "GET /v1/whoami": (any_key(200), None),
    "GET /v1/keys": (organisers(200), None),
    "POST /v1/keys": ((401, 403, 403, 403, 403, 201), {"name": "new"}),
    "POST /v1/classes/{name}/keys": (organisers(201), {"names": ["new"]}),
    "POST /v1/classes/{name}/keys.csv": (organisers(201), "new"),
    "POST /v1/keys/{id}/rotate": (owner(200), None),
    "DELETE /v1/keys/{id}": (owner(204), None),
    "GET /v1/contests": (PUBLIC, None),
    "POST /v1/contests": (organisers(201), {"name": "{role}", "game": "chicken"}),
    "GET /v1/contests/{name}": (PUBLIC, None),
    "PATCH /v1/contests/{name}": (owner(200), {"description": "new"}),
    "POST /v1/contests/{name}/join": ((403,) * 6, {"name": "new", "code": "wrong"}),
    "GET /v1/contests/{name}/leaderboard": (PUBLIC, None),
    "GET /v1/contests/{name}/entries": (PUBLIC, None),
    "GET /v1/contests/{name}/entries/{id}": (PUBLIC, None),
    "GET /v1/contests/{name}/entries/{id}/results": (AUTHOR, None),
    "GET /v1/contests/{name}/matches": (AUTHOR, None),
    "GET /v1/contests/{name}/matches/{match_id}": (AUTHOR, None),
    "GET /v1/contests/{name}/matches/{match_id}/history": (AUTHOR, None),
    "GET /v1/contests/{name}/identical": ((403, 403, 403, 403, 200, 200), None),
    "GET /v1/contests/{name}/grades.csv": (owner(200), None),
    "POST /v1/contests/{name}/practice": (any_key(200), ENTRY),
    "POST /v1/contests/{name}/entries/{id}/disqualify": (owner(200), None),
    "POST /v1/contests/{name}/entries/{id}/reinstate": (owner(200), None),
    "POST /v1/contests/{name}/entries": (any_key(202), ENTRY),
    "POST /v1/contests/{name}/close": (owner(202), None),
    "GET /v1/contests/{name}/events": (PUBLIC, None),
    "DELETE /v1/contests/{name}": ((401, 403, 403, 403, 204, 404), None),
}
JOINING = "POST /v1/contests/{name}/join"
STORING_NOTHING = ("GET ", "POST /v1/analyses/", "POST /v1/imports/")


@pytest.fixture
def routes(sqlite_api):
    paths = sqlite_api.read("/openapi.json")["paths"]
    return [f"{method.upper()} {path}" for path in paths for method in paths[path]]


def test_every_route_of_contests_and_keys_has_its_expected_statuses(routes):
    ours = {route for route in routes if re.search(" /v1/(contests|keys|classes|whoami)", route)}
    assert ours == set(EXPECTED)


def let_in_without_a_key(server, routes):
    let_in = set()
    with server.api(None) as anyone:
        for route in routes:
            method, path = re.sub(r"{\w+}", "1", route).split()
            for headers in ({}, bearer("arena_unknown")):
                if anyone.request(method, path, json={}, headers=headers).status_code != 401:
                    let_in.add(route)
    return let_in


def test_every_write_needs_a_key(routes, sqlite_server):
    writes = [route for route in routes if not route.startswith(STORING_NOTHING)]
    assert let_in_without_a_key(sqlite_server, writes) == {JOINING}


def test_on_a_private_server_everything_does(routes, tmp_path):
    with Process(tmp_path, private=True, workers=0) as server:
        assert let_in_without_a_key(server, [r for r in routes if " /v1/" in r]) == {JOINING}


def test_each_role_gets_what_it_should(api):
    contest = Contest(api, house=["tit-for-tat"])
    other = answer(api.post("/v1/keys", json={"name": "other", "role": "organiser"}), 201)
    contest.keys |= {"admin": ADMIN_KEY, "other organiser": other["key"]}
    entry_id = contest.enter("author", constant("D"))["id"]
    match_id = contest.read("author", "/matches")["items"][0]["id"]
    made = contest.send("organiser", "POST", "/v1/classes/c/keys", json={"names": ["student"]})
    key_id = made.json()["keys"][0]["id"]

    for route, (statuses, body) in EXPECTED.items():
        method, path = route.split()
        path = path.format(
            name=contest.created["name"],
            id=key_id if "/keys/" in path else entry_id,
            match_id=match_id,
        )
        got = []
        for role in ROLES:
            name = f"{role} of {contest.created['name']}"
            own = body | {"name": name} if isinstance(body, dict) and "name" in body else body
            params = {"player": "author"} if path.endswith("/matches") else None
            got.append(contest.send(role, method, path, json=own, params=params).status_code)
        assert tuple(got) == statuses, route


def test_only_its_owner_or_an_admin_changes_a_thing(api, server):
    one, other = (
        answer(api.post("/v1/keys", json={"name": "key", "role": role}), 201)["key"]
        for role in ("entrant", "organiser")
    )
    game = {"kind": "expert_costs", "actions": ["a", "b"]}
    with server.api(one) as maker, server.api(other) as stranger:
        tournament = maker.play(["grudger", "random"])
        answer(stranger.post(f"{tournament}/cancel"), 403)
        paths = [tournament]
        for plural, definition in (("games", game), ("strategies", constant("C"))):
            body = {"name": "owned by an entrant", "definition": definition}
            paths.append(maker.post(f"/v1/{plural}", json=body).headers["Location"])
            answer(stranger.put(paths[-1], json=body), 403)
        for path in paths:
            answer(stranger.delete(path), 403)
            assert api.delete(path).status_code == 204


def test_no_route_shows_a_secret_until_it_is_revealed(api, routes):
    failing = program("if len(mine) == 35:\n    print('SECRET')\n    raise KeyError('SECRET')")
    failing["source"] += "    return 'C'\n"
    learner = {"kind": "hedge", "experts": [{"name": "SECRET", "definition": constant("C")}]}
    tournaments = api.items("/v1/tournaments")
    contest = Contest(api, turns=40, house=[{"name": "house", "definition": learner}])
    contest.enter("failing", failing)
    contest.enter("learner", learner)
    contest.enter("rival", constant("D"))
    ids = [entry["id"] for entry in contest.entries.values()]
    matches = contest.read("rival", "/matches")["items"]
    practice = contest.send("rival", "POST", "/practice", json={"definition": constant("C")})
    assert "SECRET" not in practice.text
    assert api.items("/v1/tournaments") == tournaments
    borrowing = {"game": "prisoners-dilemma", "players": ["learner", "rival"]}
    answer(contest.send("rival", "POST", "/v1/tournaments", json=borrowing), 422)
    contest.close()

    def leaks(who):
        found = set()
        for route in routes:
            if route.startswith("GET /v1/contests/{name}"):
                tail = route.partition("{name}")[2]
                paths = {tail.format(id=i, match_id=m["id"]) for i in ids for m in matches}
                params = {"player": "rival"} if tail == "/matches" else None
                if any("SECRET" in contest.send(who, "GET", p, params=params).text for p in paths):
                    found.add(tail)
        return found

    of_a_failure = {"/leaderboard", "/entries", "/entries/{id}", "/entries/{id}/results"}
    of_a_failure |= {"/matches", "/matches/{match_id}"}
    everything = of_a_failure | {"/matches/{match_id}/history"}
    assert leaks(None) == leaks("rival") == set()
    assert leaks("failing") == of_a_failure - {"/matches"}
    assert leaks("learner") == {"/entries/{id}", "/matches/{match_id}/history"}
    assert leaks("organiser") == everything | {"/grades.csv"}
    contest.change(revealed=True)
    assert leaks(None) == everything | {"/events"}
