import numpy as np
import pytest

from app.local import named
from tests.cost_games import DIAMOND, LEADERS, LINEAR, experts, label, looked_back, table
from tests.playing import Duel

FOLLOW = {"kind": "follow_the_leader"}
WORKED = [
    [0.2, 0.5, 1, 0.5],
    [0.7, 0.2, 0.3, 0.1],
    [0.3, 0.6, 0.8, 1],
    [0.1, 0.6, 0.4, 0],
    [0.5, 0.2, 0.3, 0.4],
]
GAMES = [(experts(3), 3), (LINEAR, 3), (DIAMOND, 7)]


def choices(duel):
    return duel.stretch().paths or duel.actions()


def test_the_worked_table_of_the_slides():
    duel = Duel(FOLLOW, table(WORKED), experts(4))
    assert duel.actions() == ["e1", "e1", "e4", "e1", "e1"]
    assert duel.totals[0, 0] == pytest.approx(2.5)
    assert looked_back(duel).model_dump() == {
        "leader_changes": 2,
        "best_decision": "e1",
        "best_decision_cost": pytest.approx(1.8 / 5),
        "regret_bound": pytest.approx(2 / 5),
        "leader_changes_bound": None,
        "oracle_calls": 5,
        "oracle_calls_bound": 5,
    }


@pytest.mark.parametrize("shift", [0, -4])
def test_decimals_tie_as_they_do_on_paper(shift):
    tenths = np.random.default_rng(0).integers(10, size=(50, 3)) + shift
    # Each column gets the same numbers in another order, so that ties keep coming.
    tenths = np.vstack([np.roll(tenths, turn, axis=1) for turn in range(300)])
    exact = [f"e{1 + leader}" for leader in tenths.cumsum(0).argmin(1)[:-1]]
    assert Duel(FOLLOW, table(tenths / 10), experts(3)).actions()[1:] == exact


@pytest.mark.parametrize(("game", "size"), GAMES, ids=["experts", "linear", "graph"])
@pytest.mark.parametrize("leader", LEADERS, ids=label)
def test_the_defaults_choose_alike_in_any_unit(leader, game, size):
    costs = np.random.default_rng(1).random((300, size))
    costs[:3] = 0
    plays = [choices(Duel(leader, table(costs * unit), game)) for unit in (1, 1e-9, 3e7)]
    assert plays[0] == plays[1] == plays[2]


@pytest.mark.parametrize(("game", "size"), GAMES, ids=["experts", "linear", "graph"])
@pytest.mark.parametrize("leader", LEADERS, ids=label)
def test_no_choice_depends_on_later_costs_or_on_the_length(leader, game, size):
    costs = np.random.default_rng(2).random((100, size))
    longer = np.vstack([costs[:-1], 1000 * costs])
    assert choices(Duel(leader, table(longer), game))[:100] == choices(
        Duel(leader, table(costs), game)
    )


@pytest.mark.parametrize(
    ("game", "perturbation", "chance"),
    [
        (experts(2), "exponential", np.exp(-0.5) / 2),
        (experts(2), "uniform", 0.5**2 / 2),
        (DIAMOND | {"edges": [["s", "t"]] * 2}, "exponential", np.exp(-0.5) / 2),
        (DIAMOND | {"edges": [["s", "t"]] * 2}, "uniform", 0.5**2 / 2),
    ],
)
def test_epsilon_is_in_the_units_of_the_costs(game, perturbation, chance):
    player = {"kind": "perturbed_leader", "epsilon": 0.1, "perturbation": perturbation}
    duel = Duel(player, table([[0, 5], [0, 1]]), game, repetitions=20_000)
    assert (duel.totals[:, 0] % 5).mean() == pytest.approx(chance, abs=0.01)


@pytest.mark.parametrize(("game", "size"), GAMES, ids=["experts", "linear", "graph"])
def test_the_lazy_leader_costs_what_the_uniform_one_does_with_few_calls(game, size):
    costs = table(np.random.default_rng(3).random((200, size)) - 0.3 * (game is not DIAMOND))
    lazy, eager = (
        Duel(player | {"epsilon": 0.05}, costs, game, repetitions=2000)
        for player in (
            {"kind": "lazy_leader"},
            {"kind": "perturbed_leader", "perturbation": "uniform"},
        )
    )
    error = np.hypot(lazy.totals[:, 0].std(), eager.totals[:, 0].std()) / np.sqrt(2000)
    assert lazy.totals[:, 0].mean() == pytest.approx(eager.totals[:, 0].mean(), abs=4 * error)
    report = looked_back(lazy)
    assert report.oracle_calls_bound == pytest.approx(1 + 0.05 * np.abs(costs["costs"][:-1]).sum())
    assert 1 < report.oracle_calls < report.oracle_calls_bound


@pytest.mark.parametrize("leader", LEADERS, ids=label)
def test_leaders_play_matrix_games_and_serve_as_experts(leader):
    assert Duel(leader, "always-cooperate", turns=2000).per_turn[0, 0] > 4.9
    nested = {"kind": "sea", "experts": [named("inner", **leader)]}
    duel = Duel(nested, table([[1, 1, 1, 1, 1, 1, 9]] * 2000), DIAMOND)
    assert duel.per_turn[0, 0] < 2.05
    assert looked_back(duel).oracle_calls is None
