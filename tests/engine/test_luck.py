"""Who shares luck with whom: the noise, and a rival's draws."""

from collections import defaultdict
from itertools import combinations

import numpy as np
import pytest

from app.engine import learners
from app.engine.planning import tiling
from app.engine.planning.kinds import Named
from app.engine.planning.tiling import tiles
from app.errors import InvalidError
from app.local import named, run, setup
from app.reports import matches
from tests.playing import Duel, schedule_of

LEARNERS = [kind.model_fields["kind"].default for kind in learners.KINDS]
# No float holds these payoffs exactly, so a total shows the order in which it was added up.
TENTHS = [[0.3, 0.1, 0.7], [1.1, 0.2, -0.9], [0.6, 1e-3, 1 / 3]]
SYMMETRIC, ASYMMETRIC = (
    {
        "kind": "matrix",
        "actions": [list("CDE"), list("CDE")],
        "payoffs": [[[TENTHS[i][j], TENTHS[j][i] * scale] for j in range(3)] for i in range(3)],
    }
    for scale in (1, -0.7)
)
COPYCAT = "def strategy(mine, theirs, memory, game): return theirs[-1] if theirs else 'C'"
GAMBLER = "import random\ndef strategy(mine, theirs, _, game): return random.choice(game.actions)"
EXPERTS = {
    "automaton": named("expert", "imitate"),
    "learner": named("expert", "follow_the_leader"),
    "program": named("expert", "python", source=COPYCAT),
}
# One sorts before the learners and one after, so that they take both seats.
RIVALS = [named("a", "constant", play="*"), named("z", "exp4")]


def totals_of(schedule):
    """By pairing, each repetition's two totals, played in the schedule's own tiles."""
    totals = defaultdict(list)
    for _, scores in run(schedule.setup, histories=False).played:
        assert not scores.faults
        for row, column, played in zip(scores.rows, scores.columns, scores.totals, strict=True):
            totals[row, column] += played.tolist()
    return {pairing: np.array(played) for pairing, played in totals.items()}


def learners_and_experts(schedule):
    """For each meeting of a learner of one expert, its totals and those of the expert alone."""
    layout, totals = schedule.layout, totals_of(schedule)

    def earned(entrant, rival, seat):
        return totals[(rival, entrant) if seat else (entrant, rival)][:, seat].tolist()

    for learner in layout.players:
        for side in layout.player_sides:
            bench = layout.bench(learner, side)
            if bench and len(bench.alone) == 1:
                for rival in np.flatnonzero(layout.rivals(learner, side)).tolist():
                    seat = int(learner > rival) if layout.symmetric else side
                    yield earned(learner, rival, seat), earned(bench.alone[0], rival, side)


def check_no_regret(schedule):
    learners_earned, experts_earned = zip(*learners_and_experts(schedule), strict=True)
    assert len(learners_earned) >= len(LEARNERS)
    assert learners_earned == experts_earned


@pytest.mark.parametrize("game", [SYMMETRIC, ASYMMETRIC], ids=["symmetric", "asymmetric"])
@pytest.mark.parametrize("form", ["round robin", "edges", "opponents"])
@pytest.mark.parametrize("expert", ["automaton", "learner"])
@pytest.mark.parametrize("conditions", [{}, {"noise": 0.1}, {"noise": 0.1, "prob_end": 0.02}])
def test_a_learner_of_one_deterministic_expert_earns_just_what_it_does(
    game, form, expert, conditions
):
    players = [named(kind, kind, experts=[EXPERTS[expert]]) for kind in LEARNERS]
    rosters = {
        "round robin": {"players": players + RIVALS},
        "edges": {"players": players + RIVALS, "edges": [[k, r] for k in LEARNERS for r in "az"]},
        "opponents": {"players": players, "opponents": RIVALS},
    }
    check_no_regret(schedule_of(**rosters[form], game=game, repetitions=3, **conditions))


@pytest.mark.parametrize("form", ["edges", "opponents"])
def test_so_it_does_with_programs_as_its_expert_and_its_rivals(form):
    players = [named(kind, kind, experts=[EXPERTS["program"]]) for kind in LEARNERS]
    gambler = named("gambler", "python", source=GAMBLER)
    rosters = {
        "edges": {"players": [*players, gambler], "edges": [[k, "gambler"] for k in LEARNERS]},
        "opponents": {"players": players, "opponents": [gambler]},
    }
    check_no_regret(
        schedule_of(**rosters[form], game=SYMMETRIC, turns=30, noise=0.1, repetitions=2)
    )


@pytest.mark.parametrize("opponents", [["random_costs"], ["random_costs", "congestion"]])
@pytest.mark.parametrize(
    ("game", "expert"),
    [
        ({"kind": "expert_costs", "actions": ["x", "y"]}, {"kind": "constant", "play": "y"}),
        ({"kind": "expert_costs", "actions": ["x", "y"]}, {"kind": "follow_the_leader"}),
        ({"kind": "linear", "decisions": {"x": [0.1, 0.7]}}, {"kind": "constant", "play": "x"}),
        (
            {"kind": "shortest_path", "edges": [[0, 1], [1, 2], [0, 2]], "source": 0, "target": 2},
            {"kind": "path", "edges": [0, 1]},
        ),
    ],
)
def test_so_it_does_in_a_cost_game(game, expert, opponents):
    players = [named(kind, kind, experts=[named("expert", **expert)]) for kind in LEARNERS]
    opponents = [named(kind, kind) for kind in opponents]
    check_no_regret(schedule_of(players, opponents, game, repetitions=3))


def moves_of(players, opponents=None, **conditions):
    """By the two names and the repetition, what each seat played."""
    results = run(setup(players, opponents, turns=100, repetitions=2, **conditions))
    moves = {}
    for match in matches.page(results, limit=1000):
        stretch = matches.stretch(results, match.id)
        moves[*match.players, match.repetition] = [
            tuple(stretch.actions(s).tolist()) for s in (0, 1)
        ]
    return moves


def alike(names, play):
    return [named(name, "constant", play=play) for name in names]


def test_players_meet_the_same_noise_in_both_seats_against_one_opponent():
    moves = moves_of(alike("ab", "C"), alike("xy", "C"), noise=0.3)
    assert all(played == moves["a", *match[1:]] for match, played in moves.items())
    assert len({seat for played in moves.values() for seat in played}) == 2 * 2 * 2


def test_players_meet_the_same_draws_by_an_opponent_but_make_their_own():
    moves = moves_of(alike("ab", "*"), alike("ay", "*"))
    assert all(played[1] == moves["a", *match[1:]][1] for match, played in moves.items())
    assert len({seat for played in moves.values() for seat in played}) == 8 + 4


@pytest.mark.parametrize("game", [SYMMETRIC, ASYMMETRIC], ids=["symmetric", "asymmetric"])
@pytest.mark.parametrize(("play", "noise"), [("*", 0), ("C", 2 / 3)])
def test_every_seat_of_a_round_robin_has_its_own_luck_even_in_self_play(game, play, noise):
    moves = moves_of(alike("abc", play), game=game, noise=noise)
    assert ("a", "a", 0) in moves
    seats = [np.array(seat) for played in moves.values() for seat in played]
    assert max(np.mean(one == other) for one, other in combinations(seats, 2)) < 0.55


@pytest.mark.parametrize("opponents", [None, RIVALS])
def test_nothing_depends_on_the_other_entrants_their_order_or_the_tiles(opponents, monkeypatch):
    def results(players):
        schedule = schedule_of(players, opponents, SYMMETRIC, noise=0.1, repetitions=4)
        layout, totals = schedule.layout, totals_of(schedule)
        learner, rival = layout.names.index("m"), layout.names.index("z")
        rows = [learner, *layout.bench(learner, 0).alone]
        return [totals[row, rival].tolist() for row in rows], len(tiles(schedule))

    experts = ["random", EXPERTS["automaton"]]
    few = [named("m", "hedge", experts=experts), *([] if opponents else RIVALS)]
    expected, few_tiles = results(few)
    monkeypatch.setattr(tiling, "LEAST_SECONDS", 1e-9)
    monkeypatch.setattr(tiling, "TILES_WANTED", 200)
    found, many_tiles = results([named("b", "sea", experts=experts[::-1]), *few[::-1], "random"])
    assert found == expected
    assert many_tiles > 10 * few_tiles


def hedge_over(name, kind):
    return named(name, "hedge", experts=[named("inner", kind)])


def test_experts_that_differ_only_in_a_nested_kind_each_play_alone():
    sea = named("sea", "sea", experts=[hedge_over("a", "imitate"), hedge_over("b", "maximin")])
    schedule = schedule_of([sea], ["tit-for-tat"])
    totals = totals_of(schedule)
    alone = [totals[number, 1][0, 0] / 200 for number in schedule.layout.bench(0, 0).alone]
    assert alone == [3.0, 1.02]


def test_a_player_and_an_opponent_of_one_name_may_not_differ_in_a_nested_kind():
    assert Duel(hedge_over("twin", "imitate"), hedge_over("twin", "imitate")).totals.size
    with pytest.raises(InvalidError, match="two different entrants are named 'twin'"):
        Duel(hedge_over("twin", "imitate"), hedge_over("twin", "maximin"))


def test_a_changed_copy_keeps_nothing_that_was_worked_out_from_the_original():
    one, other = (Named(**hedge_over("it", kind)) for kind in ("imitate", "maximin"))
    assert one.definition.fingerprint != other.definition.fingerprint
    changed = one.definition.model_copy(update={"experts": other.definition.experts})
    assert changed.fingerprint == other.definition.fingerprint
    assert one.depth == 1
    assert one.model_copy(update={"definition": one.definition.experts[0].definition}).depth == 0
