import numpy as np
import pytest
from scipy.special import expit

from app.analysis.evolution import fixation, replicator
from app.errors import InvalidError

ROCK_PAPER_SCISSORS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], float)
MATRIX = np.array([[-1, -3, 2], [0, -2, -1.5], [-4, 1, 0.5]])


@pytest.mark.parametrize(("scale", "duration"), [(1, 100), (1e17, 100), (1e-12, None)])
@pytest.mark.parametrize("matrix", [[[-1, -3], [0, -2]], [[2, -1], [3, 0]]])
def test_the_defector_takes_over(matrix, scale, duration):
    shares = replicator(np.array(matrix) * scale, duration=duration).shares
    assert shares[-1] == pytest.approx([0, 1])
    assert ((shares >= 0) & (shares <= 1)).all()
    assert shares.sum(axis=1) == pytest.approx(1)


def test_a_constant_advantage_gives_the_logistic_curve():
    path = replicator(np.array([[2, -1], [4, 1]]) - 1e12, np.array([9, 1]), 5, 11)
    assert path.times == pytest.approx(np.arange(11) / 2)
    assert path.shares[:, 1] == pytest.approx(expit(2 * path.times - np.log(9)), abs=1e-8)


@pytest.mark.parametrize("duration", [1e3, 1e9, 1e18])
def test_hawks_and_doves_settle_and_an_absent_strategy_stays_absent(duration):
    matrix = np.array([[-2, 2, 0], [0, 1, 0], [9, 9, 9]])
    shares = replicator(matrix, np.array([0.9, 0.1, 0]), duration).shares
    assert shares[-1] == pytest.approx([1 / 3, 2 / 3, 0], abs=1e-8)


def test_rock_paper_scissors_keeps_to_its_orbit():
    shares = replicator(ROCK_PAPER_SCISSORS, np.array([0.6, 0.3, 0.1]), 200).shares
    assert shares.prod(axis=1) == pytest.approx(0.018, rel=1e-6)


def test_fixation_agrees_with_egttools():
    # EGTtools 0.1.14: PairwiseComparison(10, game).calculate_fixation_probability(i, j, 0.5)
    expected = [
        [0.1, 0.0018728406537260385, 0.6467833699875232],
        [0.4582689983832098, 0.1, 9.968934848136208e-06],
        [3.97397437180459e-06, 0.7664109112640116, 0.1],
    ]
    assert fixation(MATRIX, 10, 0.5) == pytest.approx(np.array(expected), rel=1e-10)
    assert fixation(MATRIX * 1e6 - 1e12, 10, 0.5e-6) == pytest.approx(np.array(expected), rel=1e-10)


def test_fixation_without_selection_and_under_overwhelming_selection():
    assert fixation(MATRIX, 50, 0) == pytest.approx(0.02)
    assert fixation(np.array([[3, 0], [5, 1]]) * 1e17, 100, 1).tolist() == [[0.01, 0], [1, 0.01]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: replicator(MATRIX, np.array([1, -1, 1])), "start"),
        (lambda: replicator(MATRIX, np.ones(2)), "start"),
        (lambda: replicator(MATRIX, duration=np.nan), "duration"),
        (lambda: replicator(MATRIX, points=10**9), "points"),
        (lambda: replicator(MATRIX[:2]), "every strategy"),
        (lambda: fixation(MATRIX * np.nan, 10, 1), "every pairing"),
        (lambda: fixation(MATRIX, 1, 1), "population"),
        (lambda: fixation(np.zeros((200, 200)), 10**6, 1), "population"),
        (lambda: fixation(MATRIX, 10, -1), "selection"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InvalidError, match=message):
        call()
