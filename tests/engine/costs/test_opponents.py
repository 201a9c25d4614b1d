import numpy as np
import pytest

from app.errors import InvalidError
from tests.cost_games import DIAMOND, LINEAR, experts, label, looked_back, paid, revealed, table
from tests.playing import Duel

RANDOM, TRAP, CONGESTION = (
    {"kind": kind} for kind in ("random_costs", "leader_trap", "congestion")
)
FOLLOW = {"kind": "follow_the_leader"}
DIRECT = {"kind": "path", "edges": [6]}


def test_random_costs_are_uniform_and_independent_around_their_base():
    base = np.array([10, -2, 0.5])
    costs = revealed(RANDOM | {"base": base.tolist(), "jitter": 1}, experts(3), 20_000)
    swings = (costs - base) / (np.abs(base) / 2 + 1)
    for column in swings.T:
        assert np.quantile(column, [0, 0.25, 0.5, 1]) == pytest.approx([-1, -0.5, 0, 1], abs=0.03)
    assert np.corrcoef(np.hstack([swings[1:], swings[:-1]]).T) == pytest.approx(np.eye(6), abs=0.03)


@pytest.mark.parametrize("spread", [0, 0.5, 1])
def test_drawn_costs_keep_to_the_declared_range(spread):
    opponent = RANDOM | {"spread": spread, "shift_every": 3}
    costs = revealed(opponent, experts(2, cost_range=[100, 300]), 3000)
    assert 100 <= costs.min() < 110 < 290 < costs.max() <= 300


def test_a_shift_shuffles_the_base():
    costs = revealed(RANDOM | {"base": [1, 2, 3], "spread": 0, "shift_every": 4}, experts(3), 400)
    periods = costs.reshape(100, 4, 3)
    assert periods[0, 0].tolist() == [1, 2, 3]
    assert (periods == periods[:, :1]).all()
    assert (np.sort(costs) == [1, 2, 3]).all()
    assert len(np.unique(costs, axis=0)) == 6


def test_an_edge_starts_from_its_length_and_never_costs_less_than_nothing():
    game = DIAMOND | {"lengths": [1] * 6 + [8]}
    assert paid(Duel(DIRECT, RANDOM, game, turns=2000)).mean() == pytest.approx(8, abs=0.2)
    assert paid(Duel(DIRECT, RANDOM | {"jitter": 50}, game)).min() == 0


@pytest.mark.parametrize("count", [1, 2, 4, 7])
def test_the_trap_charges_the_leader_on_every_turn(count):
    duel = Duel(FOLLOW, TRAP, experts(count), turns=2800)
    assert duel.per_turn[0, 0] == 1
    assert looked_back(duel).best_decision_cost == 1 / count
    assert (
        paid(Duel(FOLLOW, TRAP, experts(count, cost_range=[0.1, 0.7]), turns=9999)) == 0.7
    ).all()


@pytest.mark.parametrize("game", [LINEAR, DIAMOND], ids=label)
def test_the_trap_defeats_the_leader_but_not_the_perturbed_one(game):
    def regret(player):
        duel = Duel(player, TRAP, game, turns=5000)
        return duel.per_turn[0, 0] - looked_back(duel).best_decision_cost

    assert regret(FOLLOW) > 0.5
    assert regret({"kind": "perturbed_leader"}) < 0.1


def test_congestion_follows_past_use():
    player = {"kind": "cycle", "play": ["e1", "e1", "e2", "e1"]}
    opponent = CONGESTION | {"base": [1, 2], "strength": 8, "memory": 0.5}
    assert paid(Duel(player, opponent, experts(2), turns=4)).tolist() == [1, 5, 2, 4]
    assert paid(Duel(DIRECT, CONGESTION | {"memory": 0.5}, DIAMOND, turns=3)).tolist() == [
        0,
        0.5,
        0.75,
    ]


def test_external_and_policy_regret_part_under_congestion():
    def cost(player):
        return Duel(player, CONGESTION, experts(4), turns=20_000)

    hedge, sea, alone = (
        cost({"kind": "hedge"}),
        cost({"kind": "sea"}),
        cost({"kind": "constant", "play": "e1"}),
    )
    assert hedge.external_regret / 20_000 == pytest.approx(0, abs=0.02)
    assert hedge.per_turn[0, 0] - alone.per_turn[0, 0] == pytest.approx(-0.75, abs=0.02)
    assert sea.external_regret / 20_000 > 0.5
    assert sea.per_turn[0, 0] <= alone.per_turn[0, 0]


@pytest.mark.parametrize(
    "opponent",
    [
        RANDOM | {"base": [1e18, -1e18], "spread": 1, "jitter": 1e18, "shift_every": 1},
        CONGESTION | {"base": [1e18, -1e18], "strength": 1e18, "memory": 0},
        TRAP,
    ],
    ids=label,
)
@pytest.mark.parametrize("epsilon", [None, 1e-100, 1e100])
def test_the_largest_inputs_stay_finite(opponent, epsilon):
    decisions = {"a": [1e18, -1e18], "b": [-1e18, 1e18]}
    game = {"kind": "linear", "decisions": decisions, "cost_range": [-1e18, 1e18]}
    for kind in ("lazy_leader", "perturbed_leader"):
        duel = Duel({"kind": kind, "epsilon": epsilon}, opponent, game)
        figures = [x for x in looked_back(duel).model_dump().values() if isinstance(x, float)]
        assert np.isfinite([*figures, *duel.totals[0]]).all()


@pytest.mark.parametrize(
    ("opponent", "message"),
    [
        (RANDOM | {"base": [1]}, "base: .* it has 1 costs, but the game has 7"),
        (CONGESTION | {"base": [0, -1, 0, 0, 0, 0, 0]}, r"base\[1\]: .* negative cost"),
        (table([[0] * 7, [0, 0, -1, 0, 0, 0, 0]]), r"costs\[1\]\[2\]: .* negative cost"),
        ({"kind": "cost_table", "costs": [[0] * 7, []]}, r"costs\[1\]: .* it has 0 costs"),
    ],
)
def test_costs_that_do_not_fit_are_refused(opponent, message):
    with pytest.raises(InvalidError, match=message):
        Duel(FOLLOW, opponent, DIAMOND)
