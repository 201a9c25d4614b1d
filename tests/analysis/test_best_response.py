from dataclasses import replace
from decimal import Decimal, localcontext

import numpy as np
import pytest

from app.analysis.exact import best_response as module
from app.analysis.exact.best_response import BestResponse, best_response
from app.errors import InvalidError
from app.limits import Limit
from tests.analysis.machines import (
    COIN,
    COOPERATOR,
    DILEMMA,
    GRUDGER,
    TIT_FOR_TAT,
    TIT_FOR_TWO_TATS,
    C,
    D,
    cycle,
    mixed_machine,
    random_machine,
    reactive,
    with_noise,
)

PENNIES = np.array([[[-1, 1], [1, -1]], [[1, -1], [-1, 1]]], float)


@pytest.mark.parametrize("turns", [200, 10**9])
@pytest.mark.parametrize(
    ("opponent", "rate", "bonus"),
    [
        (TIT_FOR_TAT, 3, 2),
        (COOPERATOR, 5, 0),
        (TIT_FOR_TWO_TATS, 4, 2),
        (GRUDGER, 3, 2),
        (COIN, 3, 0),
        (cycle([C] * 7 + [D] * 3), 3.8, 0),
    ],
)
def test_known_totals(opponent, rate, bonus, turns):
    assert best_response(DILEMMA, opponent, turns) == BestResponse(
        total=rate * turns + bonus, upper_bound=False
    )


def turn_by_turn(payoffs, opponent, turns, noise):
    m, n, _ = payoffs.shape
    play, values = with_noise(opponent.play, noise), np.zeros(len(opponent.start))
    moves, slips = (
        opponent.moves.toarray().reshape(len(play), n, m, -1),
        with_noise(np.eye(m), noise),
    )
    for _ in range(turns):
        worth = np.einsum("sb,sba->sa", play, payoffs[..., 0].T + moves @ values)
        values = (worth @ slips).max(axis=1)
    return opponent.start @ values


@pytest.mark.parametrize("seed", range(24))
def test_leaps_agree_with_plain_induction(seed):
    random = np.random.default_rng(seed)
    payoffs, noise = random.normal(size=(3, 2, 2)), [0, 0, 0.1][seed % 3]
    opponent = [mixed_machine, random_machine][seed % 2](random, 8, 2, 3)
    expected = turn_by_turn(payoffs, opponent, 2001, noise)
    assert best_response(payoffs, opponent, 2001, noise).total == pytest.approx(expected, abs=1e-7)
    assert best_response(payoffs, opponent, 10**9, noise).total / 1e9 == pytest.approx(
        expected / 2001, abs=0.05
    )


def test_a_plan_that_only_pays_in_a_very_long_match_is_not_missed():
    payoffs = DILEMMA.copy()
    payoffs[0, 0] = 1 + 2**-10
    assert best_response(payoffs, GRUDGER, 3000).total == 5 + 2999 * (1 + 2**-10)
    # Defecting at once gains 4, and then locks in a rate that is lower by 2⁻¹⁰.
    fickle = reactive([C, C, D], [[1, 2], [1, 1], [2, 2]])
    payoffs[:, :, 0] = [[0, 0], [4, 4 - 2**-10]]
    assert best_response(payoffs, fickle, 3000).total == 4 + 2999 * (4 - 2**-10)
    assert best_response(payoffs, fickle, 10**9).total == 4 * (10**9 - 1)


@pytest.mark.parametrize("noise", [0.3, 1e-3, 1e-9, 1e-17, 1e-300])
def test_a_billion_noisy_turns_against_tit_for_tat_are_right_to_the_last_place(noise):
    payoffs, turns = DILEMMA.copy(), 10**9
    payoffs[0, 0] = 4.5  # so that cooperation pays at every noise here, until the last turn
    with localcontext(prec=60):
        slip = Decimal(noise)
        kind, unkind = np.array([1 - slip, slip]), np.array([slip, 1 - slip])
        echo = kind[0] * kind + kind[1] * unkind
        table = np.vectorize(Decimal)(payoffs[..., 0])
        expected = kind @ table @ kind + (turns - 2) * (kind @ table @ echo) + unkind @ table @ echo
    total = best_response(payoffs, TIT_FOR_TAT, turns, noise).total
    assert total == pytest.approx(float(expected), rel=1e-15)


def test_no_leap_hides_a_slip_that_only_a_long_match_brings(monkeypatch):
    monkeypatch.setattr(module, "_WORK", Limit(1_000_000, "transitions"))
    assert best_response(DILEMMA, GRUDGER, 10**9, 1e-30).total == 3 * 10**9 + 2
    # One match in a million has a slip, which takes 1,000 off the expected total.
    with pytest.raises(InvalidError, match="does not settle"):
        best_response(DILEMMA, GRUDGER, 10**9, 1e-15)


def test_a_hidden_state_gives_an_upper_bound_only_where_knowing_it_would_help():
    secret = replace(reactive([C, D], [[0, 0], [1, 1]]), start=np.array([0.5, 0.5]))
    assert best_response(PENNIES, secret, 10) == BestResponse(total=10, upper_bound=True)
    assert best_response(DILEMMA, secret, 10) == BestResponse(total=30, upper_bound=False)
    assert best_response(PENNIES, COIN, 10) == BestResponse(total=0, upper_bound=False)
    assert not best_response(PENNIES, TIT_FOR_TAT, 10, 0.1).upper_bound


def test_an_induction_that_does_not_settle_says_how_far_it_can_go(monkeypatch):
    monkeypatch.setattr(module, "_WORK", Limit(1_000_000, "transitions"))
    with pytest.raises(InvalidError, match=r"turns: .* at most 19\d turns"):
        best_response(DILEMMA, GRUDGER, 10**9, 1e-7)
