import math

import numpy as np
import pytest

from app.engine.planning.tiling import Tile
from app.engine.playing.play import Play
from app.engine.results.ledger import CostAccount
from app.local import named
from app.reports.hindsight import hindsight
from tests.cost_games import DIAMOND, LEADERS, LINEAR, experts, label, looked_back, table
from tests.playing import Duel

TURNS = 600
PERTURBED, TRAP = {"kind": "perturbed_leader"}, {"kind": "leader_trap"}
MIXERS = [{"kind": kind} for kind in ("hedge", "ada_hedge", "regret_matching", "fictitious_play")]


def sequences(size):
    generator, turns = np.random.default_rng(size), np.arange(TURNS)[:, None]
    trap = 1.0 * (turns % size == np.arange(size))
    yield generator.random((TURNS, size))
    yield trap
    yield trap * (turns > TURNS // 2)
    yield trap * 1.02**turns / 1.02**TURNS
    yield np.ones((TURNS, 1)) * (np.arange(size) < size - 1)
    yield 1.0 * ((turns > TURNS // 3) == np.arange(size) % 2)


def assert_within_bounds(duel):
    report, matches = looked_back(duel), len(duel.totals)
    regret = duel.totals[:, 0].sum() / duel.lengths.sum() - report.best_decision_cost
    error = duel.per_turn[:, 0].std() / math.sqrt(matches)
    assert regret <= report.regret_bound + 3 * error + 1e-12 * abs(report.best_decision_cost)


@pytest.mark.parametrize(
    ("game", "size"), [(experts(2), 2), (experts(9), 9), (LINEAR, 3), (DIAMOND, 7)]
)
@pytest.mark.parametrize("player", LEADERS + MIXERS, ids=label)
def test_bounds_hold_in_any_unit(player, game, size):
    tunable = player["kind"] in ("perturbed_leader", "lazy_leader")
    for costs in sequences(size):
        for unit, offset, epsilon in ((1, 0, 0.05), (1e-6, 0, 0.005), (1e5, -3e4, 0.5)):
            opponent = table(costs * unit + offset * (game is not DIAMOND))
            for tuning in [{}, {"epsilon": epsilon / unit}][: 1 + tunable]:
                assert_within_bounds(Duel(player | tuning, opponent, game, repetitions=12))


@pytest.mark.parametrize(
    ("game", "size"), [(experts(3, cost_range=[0, 1]), 3), (LINEAR, 3), (DIAMOND, 7)]
)
@pytest.mark.parametrize("epsilon", [None, 0.2])
@pytest.mark.parametrize("player", [p for p in LEADERS[1:] if not p.get("refresh")], ids=label)
def test_changes_and_calls_keep_to_their_bounds(player, epsilon, game, size):
    """One draw in many flaps for a whole match, so the means need many short matches."""
    for costs in sequences(size):
        duel = Duel(player | {"epsilon": epsilon}, table(costs[::10]), game, repetitions=1000)
        report = looked_back(duel)
        allowed = report.oracle_calls_bound
        assert report.oracle_calls <= allowed + 3 * math.sqrt((allowed - 1) / 1000)
        if report.leader_changes_bound is None:
            assert game is LINEAR or epsilon is None
        else:
            assert report.leader_changes <= 1.1 * report.leader_changes_bound


def test_the_bounds_of_the_slides():
    duel = Duel(PERTURBED | {"epsilon": 0.02}, TRAP, experts(4), turns=10_000, repetitions=200)
    report, cost = looked_back(duel), duel.totals[:, 0].mean()
    assert report.leader_changes_bound == pytest.approx(0.02 * cost)
    assert report.regret_bound * 10_000 == pytest.approx(0.02 * cost + (1 + math.log(4)) / 0.02)
    assert report.best_decision_cost == 0.25
    assert report.leader_changes < report.leader_changes_bound
    assert_within_bounds(duel)


@pytest.mark.parametrize(
    ("player", "bound"),
    [
        (PERTURBED, 2 * math.sqrt((1 + math.log(4)) * 400)),
        ({"kind": "hedge"}, math.sqrt(400 * math.log(4))),
        ({"kind": "hedge", "eta": 0.01}, math.log(4) / 0.1 + 0.1 * 400 / 8),
        ({"kind": "regret_matching"}, math.sqrt(4 * 400)),
        ({"kind": "exp4"}, 2 * math.sqrt(400 * 4 * math.log(4))),
    ],
)
def test_the_textbook_bounds_on_a_declared_range(player, bound):
    duel = Duel(player, TRAP, experts(4, cost_range=[5, 15]), turns=400, repetitions=30)
    assert looked_back(duel).regret_bound == pytest.approx(10 * bound / 400)
    assert_within_bounds(duel)


def test_nothing_is_claimed_that_is_not_proven():
    def bound(player, opponent, **fields):
        return looked_back(Duel(player, opponent, experts(2, **fields))).regret_bound

    congestion = {"kind": "congestion"}
    assert bound(PERTURBED, congestion) is bound({"kind": "lazy_leader"}, congestion) is None
    assert bound({"kind": "sea"}, TRAP) is bound({"kind": "constant", "play": "e1"}, TRAP) is None
    assert bound({"kind": "hedge", "credit": "followed"}, TRAP) is None
    assert bound({"kind": "exp4"}, TRAP) is None
    assert bound({"kind": "exp4"}, table([[0, 2]]), cost_range=[0, 1]) is None
    assert_within_bounds(
        Duel(PERTURBED | {"refresh": True}, congestion, experts(2), repetitions=30)
    )


def test_a_change_of_leader_is_not_a_change_of_action():
    cycles = [named("a", "cycle", play=["e1", "e2"]), named("b", "cycle", play=["e2", "e1"])]
    player = {"kind": "follow_the_leader", "experts": cycles}
    report = looked_back(Duel(player, TRAP, experts(2), turns=50))
    assert (report.leader_changes, report.regret_bound) == (1, 1 / 50)


def test_the_last_turn_can_change_the_leader():
    duel = Duel({"kind": "follow_the_leader"}, table([[3, 0]]), experts(2))
    assert duel.external_regret == looked_back(duel).regret_bound == 3


def test_entries_add_up_over_tiles_of_uneven_matches():
    conditions = {"prob_end": 0.01, "repetitions": 6}
    duel = Duel({"kind": "lazy_leader"}, {"kind": "random_costs"}, DIAMOND, **conditions)
    accounts = []
    for repetitions in (range(1), range(1, 6)):
        play = Play(duel.schedule, Tile(range(1), range(1, 2), repetitions))
        list(play.chunks())
        accounts.append(play.scores().account(0, 2))
    whole, parts = looked_back(duel), hindsight(duel.schedule, 0, 1, CostAccount.read(accounts))
    assert dict(parts) == {name: pytest.approx(value) for name, value in whole}
