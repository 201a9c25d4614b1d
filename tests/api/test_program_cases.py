"""Submitted programs that misbehave, in plain tournaments and in contests."""

import pytest

from tests.contests import TIT_FOR_TAT, TIT_FOR_TAT_PROGRAM, Contest, answer, constant, program

LOOKALIKE = "class Fake(str):\n    def __repr__(self):\n        return 'Fake(C)'\n"
REFUSED = [
    (program("return -2"), "-2"),
    (program("return 2"), "returned 2"),
    (program("return None"), "None"),
    (program("return 'X'"), "'X'"),
    (program("return Fake('C')", LOOKALIKE), "Fake"),
    (program("while True: pass"), "step limit"),
    (program("hoard = []\nwhile True: hoard.append([0] * 10**5)"), "memory limit"),
    (program("return 9**9**9"), "step limit"),
    (program("return strategy(mine, theirs, memory, game)"), "RecursionError"),
    (program("while True: print('x' * 100)"), "output limit"),
    (program("return 'C'", "import os\n"), "cannot import 'os'"),
    (program("return open('notes.txt').read()"), "open()"),
]
LATE_FAILURE = program(
    "if len(mine) == 150 and 'C' not in theirs:\n    print('hush')\n    1 / 0\nreturn 'C'"
)
# A contest's trials would catch that one. This fails only against an opponent that they lack.
RARE_FAILURE = program(
    "if theirs == ['C', 'D', 'D'] * 50:\n    print('hush')\n    1 / 0\nreturn 'C'"
)
ITS_CAUSE = {"kind": "cycle", "play": ["C", "D", "D"]}


def named(**definitions):
    return [{"name": name, "definition": each} for name, each in definitions.items()]


def actions(api, path, **players):
    matches = api.items(f"{path}/matches", **players)
    return [api.read(f"{path}/matches/{match['id']}/history")["actions"] for match in matches]


def test_a_broken_program_is_refused_with_its_cause(api):
    contest = Contest(api, house=["tit-for-tat"], quota=1)
    for definition, cause in REFUSED:
        body = {"game": "prisoners-dilemma", "players": named(broken=definition)}
        for response in (api.post("/v1/tournaments", json=body), contest.submit("ada", definition)):
            problem = answer(response, 422)
            assert cause in problem["fault"]["cause"]
            assert problem["fault"]["line"]
    assert contest.enter("ada", TIT_FOR_TAT_PROGRAM)["standing"]["score"] == 3


def test_a_late_failure_in_a_tournament_costs_nobody_else(api):
    others = ["always-defect", "tit-for-tat", "random"]
    standings = api.standings(api.play([*others, *named(fragile=LATE_FAILURE)], repetitions=2))
    failed = standings.pop("fragile")
    assert (failed["rank"], failed["status"], failed["score"]) == (4, "failed", None)
    assert (failed["fault"]["line"], failed["fault"]["turn"]) == (4, 150)
    assert standings == api.standings(api.play(others, repetitions=2))


def test_a_failure_in_a_contest_lifts_once_its_cause_is_gone(api):
    contest = Contest(api, turns=200, house=["tit-for-tat", "random"])
    contest.enter("fragile", RARE_FAILURE)
    contest.enter("rival", ITS_CAUSE)
    row = contest.board("fragile")["fragile"]
    assert (row["rank"], row["status"], row["fault"]["line"]) == (4, "failed", 4)
    results = contest.read("fragile", f"/entries/{row['entry_id']}/results")["items"]
    assert [result["opponent"] for result in results if result["fault"]] == ["rival"]
    contest.assert_equals_a_fresh_run()
    contest.rule("disqualify", "rival")
    assert contest.board()["fragile"]["status"] == "ok"
    contest.rule("reinstate", "rival")
    assert contest.board()["fragile"]["status"] == "failed"
    contest.enter("rival", constant("C"))
    assert contest.board()["fragile"]["status"] == "ok"
    contest.assert_equals_a_fresh_run()


def test_an_organiser_may_let_a_failed_program_play_on(api):
    contest = Contest(api, turns=200, house=named(cause=ITS_CAUSE), failure_action="D")
    standing = contest.enter("fragile", RARE_FAILURE)["standing"]
    assert (standing["status"], standing["score"]) == (
        "ok",
        pytest.approx((50 * 3 + 17 * 5 + 33) / 200),
    )


def test_a_failed_entry_ranks_last_among_negative_payoffs(api):
    payoffs = [[[-1, -1], [-3, -0.5]], [[-0.5, -3], [-2, -2]]]
    game = {"kind": "matrix", "actions": [["C", "D"]] * 2, "payoffs": payoffs}
    house = [*named(cause=ITS_CAUSE), "always-cooperate"]
    contest = Contest(api, game=game, turns=200, house=house)
    assert contest.enter("fragile", RARE_FAILURE)["standing"]["rank"] == 3
    contest.assert_equals_a_fresh_run()


def test_tampering_changes_nothing_outside_the_match(api):
    vandal = program(
        "global seen\n"
        "move = theirs[-1] if theirs else 'C'\n"
        "if not mine and (seen or hasattr(math, 'seen')):\n    return 'D'\n"
        "seen = math.seen = True\n"
        "mine.clear()\ntheirs[:] = ['D'] * 3\n"
        "return move",
        "import math\nseen = False\n",
    )
    boards = []
    for definition in (vandal, TIT_FOR_TAT):
        contest = Contest(api, house=["random", "alternator"], noise=0.05, seed=5)
        contest.enter("ada", definition)
        contest.enter("bob", TIT_FOR_TAT_PROGRAM)
        contest.assert_equals_a_fresh_run()
        boards.append(contest.board())
    assert boards[0] == boards[1]


def test_a_program_never_knows_a_random_end(api):
    sly = program("return 'D' if game.turns and len(mine) >= game.turns - 2 else 'C'")
    for settings, score in (({}, 3.2), ({"prob_end": 0.01}, 3)):
        contest = Contest(api, house=["always-cooperate"], **settings)
        assert contest.enter("sly", sly)["standing"]["score"] == pytest.approx(score)
        contest.assert_equals_a_fresh_run()


def test_a_program_and_its_automaton_play_identical_matches(api):
    played = [
        actions(api, api.play([*named(same=each), "random"], noise=0.1, repetitions=3))
        for each in (TIT_FOR_TAT, TIT_FOR_TAT_PROGRAM)
    ]
    assert played[0] == played[1]


def test_a_match_too_long_for_a_program_is_refused_at_once(api):
    players = [*named(plain=program("return 'C'")), "tit-for-tat"]
    body = {"game": "prisoners-dilemma", "players": players, "turns": 5_000_000}
    problem = answer(api.post("/v1/tournaments", json=body), 422)
    assert "turns in a match of a program" in problem["detail"]
