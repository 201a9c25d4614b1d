"""Every route of the app, pages included, by role. A new route fails here until it has a row."""

import re
from itertools import product

from fastapi.routing import iter_route_contexts

from app.server import create_app
from app.settings import Settings
from harness.servers import Process
from tests.api.classroom import PROVOKING, ROLES, Classroom, failing
from tests.contests import Contest, answer, bearer, constant

# Keyless, stranger, classmate, owner, other organiser, organiser, admin.
ANYONE = (200,) * 7
ITS_OWNER = (403, 403, 403, 200, 403, 403, 200)
HIDDEN = (404, 404, 404, 200, 404, 404, 200)
UNKNOWN_NAME = (422, 422, 422, 200, 422, 422, 200)
CLASS = (404, 404, 200, 200, 404, 200, 200)
AUTHOR = (404, 404, 403, 200, 404, 200, 200)
ENTRANTS = (401, 403, 200, 200, 403, 200, 200)
STAFF_CHANGE = (401, 404, 403, 403, 404, 200, 200)


def keyed(statuses):
    return (401, *statuses[1:])


def giving(status, statuses):
    return tuple(status if each == 200 else each for each in statuses)


def once(statuses):
    """A deletion leaves nothing for the next who may make it."""
    first = statuses.index(200)
    return (*statuses[:first], 204, *[404] * (len(ROLES) - first - 1))


def row(statuses, body=None, **query):
    return statuses, body, query


ANY_KEY, ORGANISERS = keyed(ANYONE), (401, 403, 403, 403, 200, 200, 200)
ISSUER = (401, 403, 403, 403, 403, 200, 200)
PAIR = {"player": "player", "opponent": "rival"}
COSTS = {"kind": "expert_costs", "actions": ["a", "b"]}
ENTRY = {"definition": constant("C")}
# In the order in which they are tried: the later ones change what the earlier ones need.
EXPECTED = {
    "GET /healthz": row(ANYONE),
    "GET /readyz": row(ANYONE),
    "GET /openapi.json": row(ANYONE),
    "GET /docs": row(ANYONE),
    "GET /": row(ANYONE),
    "GET /kinds": row(ANYONE),
    "GET /sign-in": row(ANYONE, contest="{contest}"),
    "GET /parts/picker": row(HIDDEN, game="{game}"),
    "GET /games": row(ANYONE, q="{tag}"),
    "GET /games/{name}": row(HIDDEN),
    "GET /parts/games/{name}/map": row(UNKNOWN_NAME),
    "GET /v1/games": row(ANYONE, q="{tag}"),
    "GET /v1/games/{name}": row(HIDDEN),
    "GET /v1/games/{name}/nfg": row(HIDDEN),
    "GET /strategies": row(ANYONE, q="{tag}"),
    "GET /strategies/{name}": row(HIDDEN),
    "GET /parts/strategies/{name}/diagram": row(HIDDEN),
    "GET /v1/strategies": row(ANYONE, q="{tag}"),
    "GET /v1/strategies/{name}": row(HIDDEN),
    "POST /v1/analyses/long-run": row(
        UNKNOWN_NAME, {"game": "prisoners-dilemma", "player": "{strategy}", "opponent": "grudger"}
    ),
    "POST /v1/analyses/best-response": row(
        UNKNOWN_NAME, {"game": "{game}", "opponent": "grudger", "turns": 1}
    ),
    "POST /v1/imports/nfg": row((422,) * 7),
    "POST /v1/imports/tntp": row((422,) * 7),
    "POST /v1/imports/csv": row((422,) * 7),
    "POST /v1/imports/axelrod": row(ANYONE, {"four_vector": [1, 0, 1, 0]}),
    "GET /tournaments": row(ANYONE),
    "GET /tournaments/{id}": row(ANYONE),
    "GET /tournaments/{id}/entrant": row(ANYONE),
    "GET /tournaments/{id}/pairing": row(ANYONE, **PAIR),
    "GET /tournaments/{id}/matches/{match_id}": row(ANYONE),
    "GET /parts/tournaments/{id}/payoffs": row(ANYONE),
    "GET /parts/tournaments/{id}/outcomes": row(ANYONE),
    "GET /parts/tournaments/{id}/learning": row(ANYONE),
    "GET /parts/tournaments/{id}/regret": row(ANYONE),
    "GET /parts/tournaments/{id}/evolution": row(ANYONE),
    "GET /parts/tournaments/{id}/pairing": row(ANYONE, **PAIR),
    "GET /parts/tournaments/{id}/matches/{match_id}/score": row(ANYONE),
    "GET /parts/tournaments/{id}/matches/{match_id}/trace": row(ITS_OWNER),
    "GET /parts/tournaments/{id}/matches/{match_id}/paths": row(giving(409, ITS_OWNER)),
    "GET /v1/tournaments": row(ANYONE),
    "GET /v1/tournaments/{id}": row(ANYONE),
    "GET /v1/tournaments/{id}/events": row(ANYONE),
    "GET /v1/tournaments/{id}/standings": row(ANYONE),
    "GET /v1/tournaments/{id}/payoffs": row(ANYONE),
    "GET /v1/tournaments/{id}/regret": row(ANYONE),
    "GET /v1/tournaments/{id}/outcomes": row(ANYONE),
    "GET /v1/tournaments/{id}/curves": row(ANYONE, **PAIR),
    "GET /v1/tournaments/{id}/evolution/replicator": row(ANYONE),
    "GET /v1/tournaments/{id}/evolution/fixation": row(ANYONE),
    "GET /v1/tournaments/{id}/matches": row(ANYONE),
    "GET /v1/tournaments/{id}/matches/{match_id}": row(ANYONE),
    "GET /v1/tournaments/{id}/matches/{match_id}/history": row(ANYONE),
    "GET /v1/tournaments/{id}/matches/{match_id}/trace": row(ITS_OWNER),
    "GET /v1/tournaments/{id}/standings.csv": row(ANYONE),
    "GET /v1/tournaments/{id}/matches.csv": row(ANYONE),
    "GET /v1/tournaments/{id}/histories.jsonl": row(ANYONE),
    "GET /v1/tournaments/{id}/manifest": row(ITS_OWNER),
    "GET /contests": row(ANYONE),
    "GET /contests/{name}": row(keyed(CLASS)),
    "GET /contests/{name}/submit": row(keyed(CLASS)),
    "GET /contests/{name}/entries/{id}": row(keyed(CLASS)),
    "GET /contests/{name}/matches": row(keyed(AUTHOR), **PAIR),
    "GET /contests/{name}/matches/{match_id}": row(keyed(AUTHOR)),
    "GET /parts/contests/{name}/matches/{match_id}/score": row(keyed(AUTHOR)),
    "GET /v1/contests": row(ANYONE),
    "GET /v1/contests/{name}": row(CLASS),
    "GET /v1/contests/{name}/leaderboard": row(CLASS),
    "GET /v1/contests/{name}/events": row(CLASS),
    "GET /v1/contests/{name}/entries": row(CLASS),
    "GET /v1/contests/{name}/entries/{id}": row(CLASS),
    "GET /v1/contests/{name}/entries/{id}/results": row(AUTHOR),
    "GET /v1/contests/{name}/matches": row(AUTHOR, **PAIR),
    "GET /v1/contests/{name}/matches/{match_id}": row(AUTHOR),
    "GET /v1/contests/{name}/matches/{match_id}/history": row(AUTHOR),
    "GET /v1/contests/{name}/identical": row((404, *STAFF_CHANGE[1:])),
    "GET /v1/contests/{name}/grades.csv": row(STAFF_CHANGE),
    "GET /v1/whoami": row(ANY_KEY),
    "GET /v1/keys": row(ORGANISERS, class_name="c"),
    "GET /metrics": row(ANYONE),
    "POST /v1/tournaments": row(
        giving(202, keyed(UNKNOWN_NAME)), {"game": "prisoners-dilemma", "players": ["{learner}"]}
    ),
    "PATCH /v1/tournaments/{id}": row(keyed(ITS_OWNER), {"public": False}),
    "POST /v1/tournaments/{id}/cancel": row(giving(409, keyed(ITS_OWNER))),
    "DELETE /v1/tournaments/{id}": row(once(keyed(ITS_OWNER))),
    "PUT /v1/games/{name}": row(keyed(HIDDEN), {"definition": COSTS}),
    "PATCH /v1/games/{name}": row(keyed(HIDDEN), {"public": False}),
    "DELETE /v1/games/{name}": row(once(keyed(HIDDEN))),
    "POST /v1/games": row(
        (401, 201, 201, 409, 201, 201, 201), {"name": "{graph}", "definition": COSTS}
    ),
    "PUT /v1/strategies/{name}": row(keyed(HIDDEN), ENTRY),
    "PATCH /v1/strategies/{name}": row(keyed(HIDDEN), {"public": False}),
    "DELETE /v1/strategies/{name}": row(once(keyed(HIDDEN))),
    "POST /v1/strategies": row((401, 201, 201, 409, 201, 201, 201), {"name": "{learner}"} | ENTRY),
    "POST /v1/contests": row(giving(201, ORGANISERS), {"name": "{role} {tag}", "game": "chicken"}),
    "PATCH /v1/contests/{name}": row(STAFF_CHANGE, {"description": "new"}),
    "POST /v1/contests/{name}/join": row((403,) * 7, {"name": "new", "code": "wrong"}),
    "POST /v1/contests/{name}/practice": row(ENTRANTS, ENTRY),
    "POST /v1/contests/{name}/entries/{id}/disqualify": row(STAFF_CHANGE),
    "POST /v1/contests/{name}/entries/{id}/reinstate": row(STAFF_CHANGE),
    "POST /v1/contests/{name}/entries": row(giving(202, ENTRANTS), ENTRY),
    "POST /v1/contests/{name}/close": row(giving(202, STAFF_CHANGE)),
    "DELETE /v1/contests/{name}": row(once(STAFF_CHANGE)),
    "POST /v1/keys": row((401, 403, 403, 403, 403, 403, 201), {"name": "new"}),
    "POST /v1/classes/{name}/keys": row(giving(201, ORGANISERS), {"names": ["new"]}),
    "POST /v1/classes/{name}/keys.csv": row(giving(201, ORGANISERS), "newer"),
    "POST /v1/keys/{id}/rotate": row(ISSUER),
    "DELETE /v1/keys/{id}": row(giving(204, ISSUER)),
    "POST /session/ticket": row((401,) * 7),
    "POST /session": row(giving(204, ANY_KEY)),
    "DELETE /session": row(giving(204, ANYONE)),
}
JOINING = "POST /v1/contests/{name}/join"
STORING_NOTHING = ("GET ", "POST /v1/analyses/", "POST /v1/imports/", "DELETE /session")
OPEN_WHEN_PRIVATE = {
    *("GET /healthz", "GET /readyz", "GET /openapi.json", "GET /docs", "GET /sign-in"),
    *("DELETE /session", JOINING),
}


def test_every_route_has_a_row(tmp_path):
    app = create_app(Settings(data_dir=tmp_path, database_url=None))
    app.state.database.close()
    routes = {
        f"{method} {route.path}"
        for route in iter_route_contexts(app.routes)
        for method in route.methods or ()
        if method != "HEAD"
    }
    assert routes == set(EXPECTED)


def addresses(room, path):
    """The first is the one that its row is about. The others are read only for what they hold."""
    near_miss = room.unasked[:-1] + "_"
    values = {
        "games": [room.game, room.graph, near_miss],
        "strategies": [room.strategy, room.learner, near_miss],
        "tournaments": [room.tournament, room.on_a_graph],
        "contests": [room.contest],
        "entries": room.entries[::-1],
        # The rival against the player, and against the program that it makes fail.
        "matches": [room.contest_match] if "/contests/" in path else [1, 5],
        "classes": ["c"],
        "keys": [room.spare_key_id],
    }
    choices = (values[plural] for plural in re.findall(r"(\w+)/{", path))
    found = [re.sub(r"{\w+}", "{}", path).format(*each) for each in product(*choices)]
    if path.endswith("/entrant"):
        return [f"{each}?name={name}" for each in found for name in ("player", "failing")]
    if re.search("/(games|strategies)/", path):
        return found + [f"{each}?owner={room.owner_id}&version=1" for each in found]
    return found


def filled(value, **names):
    if isinstance(value, dict):
        return {key: filled(each, **names) for key, each in value.items()}
    if isinstance(value, list):
        return [filled(each, **names) for each in value]
    return value.format(**names) if isinstance(value, str) else value


def test_each_role_gets_its_status_and_no_other_persons_secret(sqlite_server):
    with sqlite_server.api(None) as anyone:
        room = Classroom(anyone)
        wrong, leaks, read = {}, set(), set()
        for route, (statuses, *request) in EXPECTED.items():
            method, path = route.split()
            tried = addresses(room, path)[: None if method == "GET" else 1]
            got = []
            for address, role in product(tried, ROLES):
                body, query = filled(request, role=role, **vars(room))
                status, text = room.send(role, method, address, body, **query)
                assert status < 500, (address, role, text)
                got.append(status)
                for secret in filter(text.__contains__, room.readers):
                    read.add(secret)
                    if role not in room.readers[secret]:
                        leaks.add((route, role, secret))
            if tuple(got[: len(ROLES)]) != statuses:
                wrong[route] = got[: len(ROLES)]
    assert not leaks
    assert not wrong
    # A secret that nobody is shown was not planted well.
    assert read == set(room.readers)


def let_in_without_a_key(server, routes):
    let_in = set()
    with server.api(None) as anyone:
        for route in routes:
            method, path = re.sub(r"{\w+}", "1", route).split()
            for headers in ({}, bearer("arena_unknown")):
                if anyone.request(method, path, json={}, headers=headers).status_code != 401:
                    let_in.add(route)
    return let_in


def test_every_write_needs_a_key(sqlite_server):
    writes = [route for route in EXPECTED if not route.startswith(STORING_NOTHING)]
    assert let_in_without_a_key(sqlite_server, writes) == {JOINING}


def test_on_a_private_server_everything_does(tmp_path):
    with Process(tmp_path, private=True, workers=0) as server:
        assert let_in_without_a_key(server, EXPECTED) == OPEN_WHEN_PRIVATE


def test_no_route_shows_a_secret_until_it_is_revealed(api):
    learner = {"kind": "hedge", "experts": [{"name": "SECRET", "definition": constant("C")}]}
    tournaments = api.items("/v1/tournaments")
    contest = Contest(api, turns=40, house=[{"name": "house", "definition": learner}])
    contest.enter("failing", failing("SECRET"))
    contest.enter("learner", learner)
    contest.enter("rival", PROVOKING)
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
        for route in EXPECTED:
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
    assert leaks(None) == everything - {"/entries"} | {"/events"}
