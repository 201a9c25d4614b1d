from contextlib import contextmanager

import pytest

from app.catalogue.games import GAMES
from app.engine.planning.kinds import Named
from app.web.submitting import starters
from tests.contests import BAIT, Contest, answer, bearer, brittle, constant, program
from tests.listening import Listening
from tests.pages import HOSTILE, crawl, read

SECRET = "swordfish"


@contextmanager
def browser_of(server, key):
    """A client that has only the cookie."""
    with server.api(key=None) as client:
        if key:
            assert client.post("/session", headers=bearer(key)).status_code == 204
        yield client


def test_secrets_are_shown_only_to_their_author_until_they_are_revealed(sqlite_server, sqlite_api):
    contest = Contest(sqlite_api, turns=40, house=["random"], joinable=True, work_limit=10)
    # It passes its trials, and fails only against an opponent that plays D, D, D, D, C.
    picky = f"return {SECRET} if len(mine) == 39 and ''.join(theirs) == ('DDDDC' * 8)[:39] else 'C'"
    entry = contest.enter(HOSTILE[0], program(f"print('{SECRET}')\n{picky}"))
    contest.enter(HOSTILE[1], {"kind": "cycle", "play": list("DDDDC")})
    learner = {"kind": "hedge", "experts": [{"name": SECRET, "definition": constant("D")}]}
    contest.enter("learner", learner)
    assert contest.board()[HOSTILE[0]]["status"] == "failed"
    root = contest.path.removeprefix("/v1")

    def seen_by(who):
        with browser_of(sqlite_server, who and contest.key(who)) as client:
            pages = crawl(client, root)
        return {address: f"{page.text} {page.elements}" for address, page in pages.items()}

    for who in (None, HOSTILE[1]):
        everything = " ".join(seen_by(who).values())
        assert SECRET not in everything
        assert contest.created["join_code"] not in everything
    assert any("/matches/" in address for address in seen_by(HOSTILE[1]))
    own = seen_by(HOSTILE[0])
    assert f"name '{SECRET}' is not defined" in own[f"{root}/entries/{entry['id']}"]
    assert SECRET in own[f"{root}/submit"]
    assert contest.created["join_code"] in seen_by("organiser")[root]
    contest.change(revealed=True)
    contest.close()
    public = seen_by(None)
    assert "Final result" in public[root]
    assert SECRET in public[f"{root}/entries/{entry['id']}"]


def test_an_author_is_shown_the_version_that_failed(sqlite_server, sqlite_api):
    contest = Contest(sqlite_api, house=[{"name": "bait", "definition": BAIT}])
    contest.enter("ada", constant("C"))
    failed = answer(contest.submit("ada", brittle("D")), 202)
    root = contest.path.removeprefix("/v1")
    with browser_of(sqlite_server, contest.key("ada")) as client:
        assert "failed in play" in read(client, root).text
        assert "failed in play" not in read(client, f"{root}?projected=true").text
        assert "ZeroDivisionError" in read(client, f"{root}/entries/{failed['id']}").text
        assert "Your version 2, which failed" in read(client, f"{root}/submit").text


def test_the_cookie_reads_and_does_nothing_else(server, api):
    made = answer(api.post("/v1/keys", json={"name": "reader"}), 201)
    with browser_of(server, made["key"]) as client:
        (cookie,) = client.cookies.values()
        assert made["key"] not in cookie
        assert client.read("/v1/whoami")["name"] == "reader"
        body = {"game": "chicken", "players": ["random"]}
        assert client.post("/v1/tournaments", json=body).status_code == 401
        assert client.post("/session").status_code == 401
        assert client.get("/v1/whoami", headers=bearer(cookie)).status_code == 401
        for wrong in (cookie[:-1], "admin." + cookie.partition(".")[2], '"\\000"'):
            assert (
                client.get("/v1/whoami", headers={"Cookie": f"arena_pass={wrong}"}).status_code
                == 401
            )
        api.post(f"/v1/keys/{made['id']}/rotate")
        assert client.get("/v1/whoami").status_code == 401
        assert "Sign in" in read(client, "/").text


def test_a_private_server_asks_for_a_key(tmp_path):
    with Listening(tmp_path, private=1, workers=0) as server, server.api() as api:
        root = Contest(api).path.removeprefix("/v1")
        with server.api(key=None) as stranger:
            for address in ("/", root, "/strategies", "/kinds"):
                assert "I have a join code" in read(stranger, address, 401).text
            assert stranger.get("/parts/picker?game=chicken").status_code == 401
            signed_in = stranger.post("/session", headers=api.headers)
            assert {"HttpOnly", "SameSite=strict"} <= {*signed_in.headers["set-cookie"].split("; ")}
            assert "Nobody has entered yet" in read(stranger, root).text
            stranger.delete("/session")
            read(stranger, root, 401)


@pytest.mark.parametrize("game", ["matching-pennies", "rock-paper-scissors"])
def test_every_starter_plays(sqlite_api, game):
    contest = Contest(sqlite_api, game=game, house=["random"])
    for draft in starters(GAMES[game].definition, None):
        if draft.title.startswith("Python"):
            definition = {"kind": "python", "source": draft.text}
        else:
            named = Named.model_validate_json(f'{{"name": "x", "definition": {draft.text}}}')
            definition = named.definition.model_dump(mode="json")
        played = answer(contest.send("one", "POST", "/practice", json={"definition": definition}))
        assert not any(match["fault"] for match in played["matches"]), draft.title


def test_starters_are_of_the_allowed_kinds():
    drafts = starters(GAMES["chicken"].definition, ["cycle", "sea"])
    assert [draft.title for draft in drafts] == ["JSON: a cycle", "JSON: sea"]
