import numpy as np
import pytest

from app.errors import InvalidError
from tests.playing import Duel
from tests.replies import build, definition, four_vector, game_of, role_in


def zd(**fields):
    return {"kind": "zero_determinant", **fields}


@pytest.mark.parametrize(
    ("fields", "vector"),
    [
        ({}, [11 / 13, 1 / 2, 7 / 26, 0]),
        ({"slope": 0.5, "phi": 1 / 9}, [8 / 9, 1 / 2, 1 / 3, 0]),
        ({"slope": 0.5, "baseline": "highest", "strength": 1}, [1, 1 / 8, 1, 1 / 4]),
        ({"slope": 0, "baseline": 2, "phi": 0.25}, [3 / 4, 1 / 4, 1 / 2, 1 / 4]),
        ({"slope": 0.25, "baseline": 1, "phi": 4 / 17}, [11 / 17, 0, 8 / 17, 0]),
    ],
)
def test_published_vectors_with_their_zeros_exact(fields, vector):
    assert four_vector(zd(**fields)) == pytest.approx(vector, rel=1e-12, abs=0)


@pytest.mark.parametrize("scale", [1e-200, 1e-9, 1e15])
def test_the_scale_of_payoffs_does_not_matter(scale):
    mine = scale * (np.array([[3, 0], [5, 1]]) - 7)
    assert four_vector(zd(), game_of(mine, mine.T)) == pytest.approx([11 / 13, 0.5, 7 / 26, 0])


@pytest.mark.parametrize("opponent", ["always-cooperate", "alternator", "random"])
def test_an_equaliser_sets_any_opponents_score(opponent):
    duel = Duel(zd(slope=0, baseline=2.5), opponent, turns=500_000)
    assert duel.per_turn[0, 1] == pytest.approx(2.5, abs=0.02)


def test_the_relation_holds_in_any_game_that_accepts_it():
    random, accepted = np.random.default_rng(1), 0
    for _ in range(300):
        game, slope = game_of(*random.normal(size=(2, 2, 2))), random.uniform(-1, 1)
        try:
            ours = four_vector(zd(slope=slope, baseline=0), game)
        except InvalidError:
            continue
        accepted += 1
        theirs = random.uniform(0.1, 0.9, 4)
        chain = np.array(
            [np.kron([p, 1 - p], [q, 1 - q]) for p, q in zip(ours, theirs, strict=True)]
        )
        shares = np.linalg.matrix_power(chain, 2**20)[0]
        mine, other = shares @ role_in(game).matrix().reshape(4, 2)
        assert other == pytest.approx(slope * mine, abs=1e-6)
    assert accepted > 20


@pytest.mark.parametrize("game", ["chicken", "stag-hunt"])
def test_the_defaults_fit_other_dilemmas(game):
    assert definition(zd()).machine(role_in(game, 1)).play.min() >= 0


@pytest.mark.parametrize(
    ("fields", "game", "cause"),
    [
        ({"baseline": 4}, "prisoners-dilemma", "baseline: .* from 1 to 3"),
        ({"phi": 1}, "prisoners-dilemma", "phi: .* at most 0.230769"),
        ({"slope": -0.9}, game_of([[3, 0], [9, 1]], [[3, 9], [0, 1]]), "slope: .* -0.5 to 1"),
        ({"phi": 0.1, "strength": 1}, "prisoners-dilemma", "not both"),
        ({}, "matching-pennies", "no range of zero-determinant"),
        ({"slope": -1}, "matching-pennies", "no range of zero-determinant"),
        ({}, game_of(np.zeros((2, 2))), "no baseline is feasible"),
        ({}, "rock-paper-scissors", "two actions a side"),
    ],
)
def test_refusals_give_the_feasible_range(fields, game, cause):
    with pytest.raises(ValueError, match=cause):
        build(zd(**fields), game)
