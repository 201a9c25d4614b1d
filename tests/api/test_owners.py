"""What several people store and play on one server stays each one's own."""

import secrets
from contextlib import ExitStack

import pytest

from app.local import named
from tests.api.classroom import PROVOKING, failing, learner
from tests.contests import Contest, answer, constant, program

PUBLIC, PRIVATE = {"public": True}, {"public": False}


@pytest.fixture
def person(api, server):
    """Makes a key, and gives a client that sends it."""
    with ExitStack() as clients:

        def make(role="entrant"):
            key = role and answer(api.post("/v1/keys", json={"name": role, "role": role}), 201)
            return clients.enter_context(server.api(key and key["key"]))

        yield make


@pytest.fixture
def name():
    return f"nice-{secrets.token_hex(4)}"


def store(who, name, kind, **fields):
    return answer(who.post("/v1/strategies", json=named(name, kind, **fields)), 201)


def score(who, name):
    """3 if it cooperates, and 5 if it defects."""
    path = who.play([name], opponents=["always-cooperate"], turns=5, repetitions=1)
    return who.standings(path)[name]["score"]


def refusal(who, name):
    body = {"game": "prisoners-dilemma", "players": [name]}
    return answer(who.post("/v1/tournaments", json=body), 422)["detail"]


def test_a_tournament_is_all_readable_only_while_it_is_public(person):
    owner, visitor = person(), person(None)
    players = [{"name": "a", "definition": learner("own")}, {"name": "b", "definition": PROVOKING}]
    path = owner.play([*players, {"name": "c", "definition": failing("own")}], repetitions=1)
    tails = ("", "/standings", "/manifest", "/regret", "/matches", "/matches/1/trace")

    def shown(who):
        return [who.get(path + tail).text for tail in tails]

    def is_listed():
        return path.rpartition("/")[2] in {each["id"] for each in visitor.items("/v1/tournaments")}

    withheld = shown(visitor)
    assert (is_listed(), "own-" in str(withheld)) == (False, False)
    assert visitor.read(f"{path}/payoffs") == owner.read(f"{path}/payoffs")
    assert (
        visitor.read(f"{path}/matches/1/history")["actions"]
        == owner.read(f"{path}/matches/1/history")["actions"]
    )
    answer(owner.patch(path, json=PUBLIC))
    assert (is_listed(), shown(visitor)) == (True, shown(owner))
    assert person().items("/v1/tournaments", mine=True) == []
    answer(owner.patch(path, json=PRIVATE))
    assert (is_listed(), shown(visitor)) == (False, withheld)


def test_a_bound_does_not_give_away_a_learners_rate(person):
    owner, game = person(), {"kind": "expert_costs", "actions": ["a", "b"], "cost_range": [0, 1]}
    path = owner.play(
        [named("h", "hedge", eta=0.3)], game=game, opponents=[named("c", "random_costs")]
    )
    (own,), (others,) = (who.items(f"{path}/regret") for who in (owner, person(None)))
    assert own["regret_bound"] > 0
    assert (others["regret_bound"], others["external_regret"]) == (None, own["external_regret"])


def test_entries_that_an_organiser_plays_again_stay_secret(api, server):
    contest = Contest(api)
    entry = contest.enter("author", program("return 'C'  # SECRET"))
    definition = contest.read("organiser", f"/entries/{entry['id']}")["definition"]
    with (
        server.api(contest.key("organiser")) as organiser,
        server.api(contest.key("rival")) as rival,
    ):
        path = organiser.play(
            [{"name": "author", "definition": definition}], seed=contest.created["seed"]
        )
        assert "SECRET" in organiser.get(f"{path}/manifest").text
        answer(rival.get(f"{path}/manifest"), 403)
        assert path.rpartition("/")[2] not in rival.get("/v1/tournaments").text
        assert rival.read(path)["seed"] is None


def test_an_idempotency_key_is_its_senders_own(person):
    def queue(who, player):
        body = {"game": "prisoners-dilemma", "players": [player], "turns": 1}
        return answer(who.post("/v1/tournaments", json=body, headers={"Idempotency-Key": "k"}), 202)

    ids = {queue(person(), player)["id"] for player in ("random", "random", "grudger")}
    assert len(ids) == 3


def test_anothers_name_is_refused_as_one_that_nobody_has(person, name):
    other = person()

    def refusals():
        addresses = (f"/v1/strategies/{each}" for each in (name, name[:-1], name.upper()))
        return [refusal(other, name), *(other.get(each).json()["detail"] for each in addresses)]

    before = refusals()
    store(person(), name, "constant", play="C")
    assert refusals() == before


@pytest.mark.parametrize("publishes", [False, True])
def test_a_learner_keeps_the_expert_that_its_owner_meant(person, api, name, publishes):
    author, other, spelt = person("organiser"), person("organiser"), name.replace("nice-", "Nice ")
    store(author, name, "constant", play="C")
    store(author, f"over-{name}", "hedge", experts=[spelt])
    store(other, spelt, "constant", play="D")
    answer(other.patch(f"/v1/strategies/{spelt}", json={"public": publishes}))
    assert [score(who, f"over-{name}") for who in (author, api)] == [3, 3]

    assert (
        "publish that first"
        in answer(author.patch(f"/v1/strategies/over-{name}", json=PUBLIC), 409)["detail"]
    )
    for each in (name, f"over-{name}"):
        answer(author.patch(f"/v1/strategies/{each}", json=PUBLIC))
    assert (score(other, f"over-{name}"), score(other, spelt)) == (3, 5)
    answer(author.patch(f"/v1/strategies/{name}", json=PRIVATE))
    assert "is private to its owner" in refusal(other, f"over-{name}")
    author.delete(f"/v1/strategies/{name}")
    assert "has been deleted" in refusal(author, f"over-{name}")
    author.delete(f"/v1/strategies/over-{name}")
    other.delete(f"/v1/strategies/{spelt}")


def test_a_name_means_ones_own_before_the_public_one(person, api, name):
    student, teacher, rival = person(), person("organiser"), person("organiser")
    address = f"/v1/strategies/{name}"
    own = store(student, name, "constant", play="D")
    for who in (teacher, rival):
        store(who, name, "constant", play="C")
    assert "more than one" in answer(api.get(address), 422)["detail"]
    assert api.read(address, owner=own["owner_id"]) == own

    answer(student.patch(address, json=PUBLIC), 403)
    answer(teacher.patch(address, json=PUBLIC))
    answer(rival.patch(address, json=PUBLIC), 409)
    assert [score(who, name) for who in (student, person())] == [5, 3]
    for method, body in (
        ("PUT", {"definition": constant("D")}),
        ("PATCH", PRIVATE),
        ("DELETE", None),
    ):
        answer(person("organiser").request(method, address, json=body), 403)
    assert api.delete(address).status_code == 204
    assert student.read(address) == own


def test_a_new_version_is_checked_against_the_game_that_it_keeps(person, name):
    owner, address = person(), f"/v1/strategies/{name}"
    game = {"kind": "matrix", "actions": [["up", "down"]] * 2, "payoffs": [[[1, 1]] * 2] * 2}
    answer(owner.post("/v1/games", json={"name": "lift", "definition": game}), 201)
    body = {"name": name, "definition": program("return 'up'"), "game": "lift"}
    answer(owner.post("/v1/strategies", json=body), 201)
    assert (
        answer(owner.put(address, json={"definition": program("return 'down'")}))["game"] == "lift"
    )
    answer(owner.put(address, json={"definition": constant("C")}), 422)
    assert (
        answer(owner.put(address, json={"definition": constant("C"), "game": None}))["game"] is None
    )


def test_only_its_owners_edits_change_a_learner(person, name):
    lecturer, student = person("organiser"), person()
    store(lecturer, name, "constant", play="C")
    store(lecturer, f"over-{name}", "hedge", experts=[name])
    for each in (name, f"over-{name}"):
        answer(lecturer.patch(f"/v1/strategies/{each}", json=PUBLIC))
    store(student, "near", "hedge", experts=[name])
    store(student, "far", "hedge", experts=[f"over-{name}"])

    defect = {"definition": {"kind": "constant", "play": "D"}}
    answer(lecturer.put(f"/v1/strategies/{name}", json=defect))
    assert [score(student, each) for each in ("near", "far", f"over-{name}")] == [3, 3, 5]

    lecturer.delete(f"/v1/strategies/{name}")
    answer(lecturer.post("/v1/strategies", json={"name": name, **defect, **PUBLIC}), 201)
    assert "has been deleted" in refusal(student, "near")
    for who, each in (
        (lecturer, name),
        (lecturer, f"over-{name}"),
        (student, "near"),
        (student, "far"),
    ):
        who.delete(f"/v1/strategies/{each}")
