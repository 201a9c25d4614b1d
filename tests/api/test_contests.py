import csv
import hashlib
import io
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from httpx_sse import connect_sse

from tests.contests import TIT_FOR_TAT, TIT_FOR_TAT_PROGRAM, Contest, answer, constant, program

HOUSE = ["tit-for-tat", "random"]
COIN = constant({"C": 0.5, "D": 0.5})


def in_seconds(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def test_the_minimal_bodies(api, server):
    key = answer(api.post("/v1/keys", json={"name": "Ada"}), 201)["key"]
    answer(api.post("/v1/contests", json={"name": "least", "game": "prisoners-dilemma"}), 201)
    assert api.items("/v1/contests/least/leaderboard") == []
    with server.api(key) as ada, server.api(None) as public:
        body = {"name": "first", "definition": constant("C")}
        response = ada.post("/v1/contests/least/entries", json=body, headers={"Prefer": "wait=60"})
        entry = answer(response, 202)
        assert ada.read(response.headers["Location"]) == entry
        (row,) = public.items("/v1/contests/least/leaderboard")
    assert (row["rank"], row["name"], row["entrant"], row["score"]) == (1, "first", None, None)
    assert row["entry_id"] == entry["id"]
    assert "least" in [contest["name"] for contest in api.items("/v1/contests")]


@pytest.mark.parametrize(
    "settings",
    [
        {"noise": 0.05, "house": HOUSE},
        {"game": "battle-of-the-sexes", "noise": 0.1, "turns": None, "prob_end": 0.1},
    ],
    ids=["symmetric", "asymmetric"],
)
def test_the_board_equals_a_fresh_run_at_every_stage(api, settings):
    contest = Contest(api, **settings)
    learners = [{"kind": kind} for kind in ("hedge", "sea", "regret_matching")]
    for who, definition in zip("zam", learners, strict=True):
        contest.enter(who, definition)
    contest.enter("p", program("return random.choice(game.actions)", "import random\n"))
    contest.assert_equals_a_fresh_run()
    contest.enter("a", {"kind": "cycle", "play": "*"}, name="renamed")
    contest.enter("z", {"kind": "fixed_share"})
    contest.assert_equals_a_fresh_run()
    versions = contest.read("a", "/entries", mine=True)["items"]
    assert [(e["version"], e["status"]) for e in versions] == [(1, "replaced"), (2, "active")]
    contest.close()
    contest.assert_equals_a_fresh_run()


def test_disqualifying_ranks_the_rest_as_if_they_had_never_entered(api):
    contest = Contest(api, turns=10, house=["tit-for-tat", "grudger"])
    for who, play in (("defector", "D"), ("one", "C"), ("other", "C")):
        contest.enter(who, constant(play))

    def totals():
        board = contest.board()
        turns = 10 * (len(board) - 1)
        return [round(board[name]["score"] * turns, 9) for name in ("defector", "tit-for-tat")]

    assert totals() == [128, 99]
    contest.rule("disqualify", "one")
    contest.rule("disqualify", "other")
    assert totals() == [28, 39]
    assert contest.board()["defector"]["movement"] == -2
    assert "disqualified" in answer(contest.submit("one", constant("D")), 403)["detail"]

    contest.enter("late", COIN)
    contest.rule("reinstate", "one")
    contest.assert_equals_a_fresh_run()
    contest.close()
    contest.rule("reinstate", "other")
    contest.rule("disqualify", "late")
    assert totals() == [128, 99]


def test_the_final_is_played_at_the_deadline_on_the_promised_seed(api):
    contest = Contest(api, house=HOUSE, closes_at=in_seconds(600))
    contest.enter("ada", COIN)
    before = contest.read("ada")
    assert (before["seed"], before["final_seed"], before["final_salt"]) == (None, None, None)
    assert contest.read("organiser")["final_seed"] is None
    answer(contest.submit("bob", COIN, wait=0), 202)
    contest.change(closes_at=in_seconds(0.5))

    after = answer(contest.send(None, "GET", headers={"Prefer": "wait=60"}))
    promised = f"{after['final_seed']}:{after['final_salt']}".encode()
    assert hashlib.sha256(promised).hexdigest() == contest.created["final_hash"]
    assert contest.read(None, "/leaderboard")["final"]
    assert set(contest.board()) == {"ada", "bob", *HOUSE}
    assert "closed" in answer(contest.submit("ada", constant("D")), 409)["detail"]
    answer(contest.send("organiser", "PATCH", json={"closes_at": in_seconds(600)}), 409)


def test_every_entry_accepted_in_a_race_with_the_close_is_in_the_final(api):
    contest = Contest(api, house=HOUSE)
    names = [f"racer {number}" for number in range(16)]
    list(map(contest.key, names))
    with ThreadPoolExecutor(8) as pool:
        responses = pool.map(lambda who: contest.submit(who, COIN, wait=0), names)
        statuses = [next(responses).status_code]
        contest.close()
        statuses += [response.status_code for response in responses]
    assert set(statuses) <= {202, 409}
    accepted = {who for who, status in zip(names, statuses, strict=True) if status == 202}
    assert set(contest.board()) == accepted | set(HOUSE)


def test_a_burst_of_resubmissions_loses_none(api):
    contest = Contest(api, house=HOUSE, noise=0.05)
    names = [f"student {number}" for number in range(12)]
    list(map(contest.key, names))

    def submit_thrice(who):
        for chance, wait in ((0.1, 0), (0.2, 0), (0.3, 60)):
            response = contest.submit(who, constant({"C": chance, "D": 1 - chance}), wait=wait)
        return answer(response, 202)["id"]

    with ThreadPoolExecutor(12) as pool:
        latest = set(pool.map(submit_thrice, names))
    assert {row["entry_id"] for row in contest.board().values()} == latest | {None}
    statuses = [entry["status"] for entry in contest.read("organiser", "/entries")["items"]]
    assert sorted(statuses) == ["active"] * 12 + ["replaced"] * 24
    contest.assert_equals_a_fresh_run()


def test_the_quota_is_charged_once_and_never_for_a_refusal(api):
    contest = Contest(api, quota=3)
    answer(contest.submit("ada", constant("X")), 422)
    same = {"Idempotency-Key": "once"}
    with ThreadPoolExecutor(6) as pool:
        repeats = pool.map(lambda _: contest.submit("ada", COIN, headers=same), range(6))
        assert {answer(response, 202)["id"] for response in repeats} == {1}
        assert contest.read("ada")["submissions_left"] == 2
        rush = pool.map(lambda _: contest.submit("ada", COIN).status_code, range(6))
        assert sorted(rush) == [202, 202, 403, 403, 403, 403]
    answer(contest.submit("ada", constant("C"), headers=same), 422)
    contest.close()
    assert answer(contest.submit("ada", COIN, headers=same), 202)["id"] == 1


def test_refused_entries(sqlite_api):
    contest = Contest(sqlite_api, house=HOUSE, allowed_kinds=["constant", "hedge"])
    contest.enter("ada", COIN, name="Coin")

    def refusal(definition, status=422, name=None):
        (error,) = answer(contest.submit("bob", definition, name), status)["errors"]
        return error["field"]

    assert refusal(COIN, 409, name="coin") == refusal(COIN, 409, name="Tit For Tat") == "name"
    assert refusal(COIN, name="a\x00") == refusal(COIN, name=" ") == "name"
    assert refusal(TIT_FOR_TAT) == "definition.kind"
    assert refusal(constant("X")) == "definition.play"
    inner = {"name": "inner", "definition": {"kind": "hedge", "experts": ["grudger"]}}
    assert (
        refusal({"kind": "hedge", "experts": [inner]})
        == "definition.experts[0].definition.experts[0].definition.kind"
    )
    assert refusal({"kind": "hedge", "experts": ["Coin"]}) == "definition.experts[0]"

    contest.change(allowed_kinds=None, work_limit=0.01)
    slow = program("return 'CD'[sum(i * i for i in range(5000)) % 2]")
    assert "too slow" in answer(contest.submit("bob", slow), 422)["detail"]
    contest.change(opens_at=in_seconds(600))
    assert "opens at" in answer(contest.submit("bob", COIN), 409)["detail"]


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ({"game": {"kind": "expert_costs", "actions": ["a", "b"]}}, "game"),
        ({"house": ["no such"]}, "house[0]"),
        ({"house": ["grudger", "grudger"]}, "house"),
        ({"house": [{"name": "h", "definition": constant("X")}]}, "house[0].definition.play"),
        ({"house": [{"name": "h", "definition": program("return 2")}]}, "house[0].definition"),
        ({"house": [{"name": "\x00", "definition": COIN}]}, "house[0].name"),
        ({"closes_at": "2001-01-01T00:00:00Z"}, "closes_at"),
        ({"closes_at": "2999-01-01T00:00:00"}, "closes_at"),
        ({"closes_at": "9999-12-31T23:59:59-10:00"}, "closes_at"),
        ({"allowed_kinds": ["pyton"]}, "allowed_kinds[0]"),
        ({"failure_action": "X"}, "failure_action"),
        ({"prob_end": 1e-300}, "prob_end"),
    ],
)
def test_refused_contests(sqlite_api, fields, place):
    body = {"name": "refused", "game": "prisoners-dilemma"} | fields
    assert answer(sqlite_api.post("/v1/contests", json=body), 422)["errors"][0]["field"] == place


def test_an_entry_keeps_the_experts_that_it_was_submitted_with(api):
    contest = Contest(api, house=["always-cooperate"])
    fickle = {"name": "fickle", "definition": constant("C")}
    answer(contest.send("ada", "POST", "/v1/strategies", json=fickle), 201)
    contest.enter("ada", {"kind": "hedge", "experts": ["fickle"]})
    answer(contest.send("ada", "PUT", "/v1/strategies/fickle", json={"definition": constant("D")}))
    contest.close()
    assert contest.board()["ada"]["score"] == 3


def test_pages_come_from_one_version(api):
    contest = Contest(api, house=HOUSE)
    contest.enter("ada", constant("C"))
    whole, first = list(contest.board()), contest.read(None, "/leaderboard", limit=2)
    contest.enter("bob", constant("D"))
    rest = contest.read(None, first["next"])
    assert [row["name"] for row in first["items"] + rest["items"]] == whole
    answer(contest.send(None, "GET", "/leaderboard?version=999"), 409)


def test_the_stream_follows_the_board_to_the_final(api):
    contest = Contest(api)
    with connect_sse(api, "GET", f"{contest.path}/events") as source:
        events = (event.json() for event in source.iter_sse())
        assert next(events)["items"] == []
        contest.enter("ada", COIN)
        assert next(events) == contest.read(None, "/leaderboard")
        contest.close()
        assert [event["final"] for event in events] == [True]


@pytest.mark.parametrize("game", ["prisoners-dilemma", "battle-of-the-sexes"])
def test_results_lead_down_to_the_history(api, game):
    contest = Contest(api, game=game, noise=0.1)
    for who in ("zoe", "ada", "max", "zoe"):
        contest.enter(who, {"kind": "hedge"})
    results = contest.read("ada", f"/entries/{contest.entries['ada']['id']}/results")["items"]
    row = contest.board()["ada"]
    assert sum(result["score"] for result in results) / 2 == pytest.approx(row["score"])
    for field in ("wins", "draws", "losses"):
        assert sum(result[field] for result in results) == row[field]

    for result in results:
        matches = contest.read("ada", "/matches", opponent=result["opponent"])["items"]
        earned = sum(match["totals"][match["players"].index("ada")] for match in matches)
        assert earned / (20 * len(matches)) == pytest.approx(result["score"])
        for match in matches:
            assert contest.read("ada", f"/matches/{match['id']}") == match
            history = contest.read("ada", f"/matches/{match['id']}/history")
            assert list(map(sum, history["payoffs"])) == match["totals"]
    everything = contest.read("ada", "/matches")["items"]
    assert contest.read("ada", "/matches", start=4, limit=3)["items"][:2] == everything[4:6]
    for absent in (-1, 0, 10**30):
        answer(contest.send("organiser", "GET", f"/matches/{absent}"), 404)


def test_practice_stores_nothing(api):
    contest = Contest(api, house=["always-defect", "tit-for-tat"], quota=1)
    chatty = program("print('turn', len(mine))\nreturn 'C'")
    practice = answer(contest.send("ada", "POST", "/practice", json={"definition": chatty}))
    scores = {m["opponent"]: (m["score"], m["opponent_score"]) for m in practice["matches"]}
    assert scores == {"always-defect": (0, 5), "tit-for-tat": (3, 3)}
    assert practice["score"] == 1.5
    assert practice["matches"][0]["printed"].splitlines() == [f"turn {n}" for n in range(20)]
    assert practice["matches"][0]["history"]["actions"] == [["D"] * 20, ["C"] * 20]
    assert contest.read("ada")["submissions_left"] == 1
    assert contest.read("ada", "/entries")["items"] == []
    body = {"definition": chatty, "opponents": ["tit-for-tot"]}
    assert "did you mean" in contest.send("ada", "POST", "/practice", json=body).text


@pytest.mark.parametrize("noise", [0, 0.05])
def test_identical_behaviour_is_found_across_kinds(sqlite_api, noise):
    contest = Contest(sqlite_api, noise=noise)
    contest.enter("automaton", TIT_FOR_TAT)
    contest.enter("program", TIT_FOR_TAT_PROGRAM)
    contest.enter("sly", program("return 'D' if len(mine) == 19 else (theirs or 'C')[-1]"))
    contest.enter("coin", COIN)
    contest.enter("copy", COIN)
    groups = contest.read("organiser", "/identical")["items"]
    names = [[entry["name"] for entry in group["entries"]] for group in groups]
    assert names == [["automaton", "program"], ["coin", "copy"]]


def test_grades(api):
    contest = Contest(api, house=["always-defect"], class_name="games")
    contest.enrol("Zoë", "=cheat", "absent")
    answer(contest.submit("outsider", COIN), 403)
    contest.enter("Zoë", constant("C"), name="@SUM(A1)")
    contest.enter("=cheat", constant("D"))
    contest.rule("disqualify", "=cheat")
    text = contest.send("organiser", "GET", "/grades.csv").content.decode("utf-8-sig")
    columns = ("entrant", "entry", "status", "rank", "rank_among_entrants", "score")
    assert [[row[c] for c in columns] for row in csv.DictReader(io.StringIO(text))] == [
        ["Zoë", "'@SUM(A1)", "ok", "2", "1", "0.0"],
        ["'=cheat", "'=cheat", "disqualified", "", "", ""],
        ["absent", "", "no entry", "", "", ""],
    ]


@pytest.mark.parametrize("prob_end", [1e-300, 1.0])
def test_the_extremes_of_a_random_end(sqlite_api, prob_end):
    contest = Contest(sqlite_api, house=["always-cooperate"], prob_end=prob_end)
    assert contest.enter("ada", TIT_FOR_TAT_PROGRAM)["standing"]["score"] == 3
