import numpy as np
import pytest

from tests.playing import Duel
from tests.replies import definition, game_of, replies, role_in

MAXIMIN = {"kind": "maximin"}
LOPSIDED = np.array([[0, -1, 2], [1, 0, -3], [-2, 3, 0]])


def mix(game, side=0):
    return definition(MAXIMIN).machine(role_in(game, side)).play[0]


def test_a_saddle_point_is_played_for_sure():
    assert replies(MAXIMIN, "CDC") == "DDD"


def test_each_seat_secures_its_own_payoff():
    assert mix("battle-of-the-sexes", 0) == pytest.approx([0.4, 0.6])
    assert mix("battle-of-the-sexes", 1) == pytest.approx([0.6, 0.4])


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-300, 0), (1e17, 0), (1, -1e15)])
def test_scale_and_shift_do_not_matter(scale, shift):
    assert mix(game_of(scale * LOPSIDED + shift)) == pytest.approx([1 / 2, 1 / 3, 1 / 6])


def test_a_vast_payoff_does_not_drown_the_others():
    payoffs = np.block([[LOPSIDED, np.full((3, 1), 1e18)], [np.full((1, 4), -1e18)]])
    assert mix(game_of(payoffs)) == pytest.approx([1 / 2, 1 / 3, 1 / 6, 0], abs=1e-8)


def test_both_seats_of_a_zero_sum_game_agree_on_its_value():
    random = np.random.default_rng(1)
    for _ in range(100):
        shape = random.integers(1, 8, 2)
        payoffs = random.normal(size=shape) * 10.0 ** random.integers(-3, 4, shape)
        game = game_of(payoffs)
        secured, conceded = (mix(game, 0) @ payoffs).min(), (payoffs @ mix(game, 1)).max()
        assert secured == pytest.approx(conceded, rel=1e-5, abs=1e-7)


def test_payoffs_of_wildly_different_sizes_are_solved_to_within_the_largest():
    random = np.random.default_rng(2)
    for _ in range(100):
        payoffs = random.normal(size=(5, 5)) * 10.0 ** random.integers(-17, 18, (5, 5))
        game = game_of(payoffs)
        secured, conceded = (mix(game, 0) @ payoffs).min(), (payoffs @ mix(game, 1)).max()
        assert conceded - secured <= 1e-6 * np.abs(payoffs).max()


def test_it_cannot_be_exploited():
    duel = Duel(MAXIMIN, {"kind": "discounted_frequency"}, game_of(LOPSIDED), turns=200_000)
    assert duel.per_turn[0, 0] == pytest.approx(0, abs=0.02)
