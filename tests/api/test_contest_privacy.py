"""Who sees a contest, and who sees who made an entry."""

import re

from httpx_sse import connect_sse

from tests.contests import Contest, answer, bearer, constant

ADA, BOB = "Ada Lovelace", "Bob Metcalfe"


def unnamed(contest, who):
    body, wait = {"definition": constant("C")}, {"Prefer": "wait=60"}
    return answer(contest.send(who, "POST", "/entries", wait, json=body), 202)


def a_class(api, **settings):
    contest = Contest(api, class_name="games", house=["random"], **settings)
    contest.enrol(ADA, BOB)
    contest.enter(ADA, constant("C"), name="dove")
    contest.enter(BOB, constant("C"), name="lamb")
    return contest


def addresses(contest):
    """Every route and page that reads it, but for the stream."""
    entry = f"/entries/{contest.entries[ADA]['id']}"
    match = f"/matches/{contest.read(ADA, '/matches')['items'][0]['id']}"
    both = ["", entry, "/matches?player=dove&opponent=lamb", match]
    routes = ["/leaderboard", "/entries", f"{entry}/results", f"{match}/history", "/identical"]
    page = str(contest.api.base_url.join(contest.path.removeprefix("/v1")))
    return [
        *(contest.path + part for part in (*both, *routes, "/grades.csv")),
        *(page + part for part in (*both, "/submit", "?projected=true", "?q=Lovelace")),
        page.replace("/contests/", "/parts/contests/") + f"{match}/score",
    ]


def test_a_contest_with_a_class_is_for_that_class_unless_it_is_public(api):
    contest = a_class(api, revealed=True, description="swordfish")
    namesake = Contest(api, class_name="games")
    namesake.enrol("of another organiser's class")
    contest.keys["namesake"] = namesake.keys["of another organiser's class"]

    def is_listed_for(who):
        found = contest.read(who, "/v1/contests", limit=1000)["items"]
        return contest.created["name"] in [each["name"] for each in found]

    for who in (None, "outsider", "namesake"):
        for address in (*addresses(contest), "/events"):
            refusal = contest.send(who, "GET", address)
            assert refusal.status_code in ((404,) if who else (401, 404)), address
            assert not re.search("swordfish|Ada|Bob|random", refusal.text), address
        assert not is_listed_for(who)
    for path in ("/entries", "/practice"):
        body = {"name": "dove", "definition": constant("C")}
        assert (
            "its class" in answer(contest.send("outsider", "POST", path, json=body), 403)["detail"]
        )
    assert all(map(is_listed_for, (ADA, "organiser")))
    assert api.read(contest.path)["description"] == "swordfish"

    contest.change(public=True)
    assert is_listed_for(None)
    assert contest.board(None).keys() == {"dove", "lamb", "random"}
    answer(contest.submit("outsider", constant("C")), 403)


def test_an_entrants_name_is_for_them_and_the_staff_unless_names_are_shown(api):
    contest = a_class(api, public=True, revealed=True)

    def entrants(who):
        return [contest.board(who)[name]["entrant"] for name in ("dove", "lamb")]

    def streamed():
        with connect_sse(
            api, "GET", f"{contest.path}/events", headers=bearer(contest.key(BOB))
        ) as s:
            return next(s.iter_sse()).data

    assert (entrants(None), entrants(BOB)) == ([None, None], [None, BOB])
    assert entrants("organiser") == [ADA, BOB]
    for who in (None, BOB):
        for address in addresses(contest):
            assert ADA not in contest.send(who, "GET", address).text, address
    (projector,) = (address for address in addresses(contest) if "projected" in address)
    assert ADA not in contest.send("organiser", "GET", projector).text + streamed()

    contest.change(show_names=True)
    assert entrants(None) == [ADA, BOB]
    assert ADA in streamed()
    for who, own in ((None, []), (BOB, ["lamb"]), ("organiser", ["dove", "lamb"])):
        assert [entry["name"] for entry in contest.read(who, "/entries")["items"]] == own


def test_a_stream_ends_when_its_reader_may_no_longer_see_the_contest(sqlite_server, sqlite_api):
    contest = a_class(sqlite_api, public=True)
    with (
        sqlite_server.api(None) as visitor,
        connect_sse(visitor, "GET", f"{contest.path}/events") as source,
    ):
        events = source.iter_sse()
        assert next(events).json()["total"] == 3
        contest.change(public=False)
        contest.enter(ADA, constant("D"))
        assert list(events) == []


def test_an_entry_without_a_name_gets_a_pseudonym_and_keeps_it(sqlite_api):
    contest = Contest(sqlite_api)
    first = unnamed(contest, ADA)["name"]
    assert re.fullmatch(r"[a-z]+-[a-z]+-\d\d", first)
    assert unnamed(contest, ADA)["name"] == first != unnamed(contest, BOB)["name"]
    contest.enter(ADA, constant("C"), name="dove")
    assert unnamed(contest, ADA)["name"] == "dove"
    contest.enter(ADA, constant("C"), name=ADA)
    assert unnamed(contest, ADA)["name"] != ADA
