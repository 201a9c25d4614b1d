import numpy as np
import pytest

from app.engine.tiling import area, tiles
from tests.playing import named, schedule_of

ROSTER = [
    "random",
    "grudger",
    named("big", "hedge", experts=["tft", "random"]),
    named("small", "sea"),
]


@pytest.mark.parametrize("game", ["prisoners-dilemma", "stag-hunt"])
@pytest.mark.parametrize(("turns", "repetitions"), [(1, 1), (10**4, 500), (10**8, 3)])
def test_every_match_is_in_exactly_one_tile(game, turns, repetitions):
    schedule = schedule_of(ROSTER, game=game, turns=turns, repetitions=repetitions)
    cut, covered = tiles(schedule), np.zeros((*schedule.meets.shape, repetitions), int)
    for tile in cut:
        covered[area(tile)][..., tile.repetitions] += 1
    assert np.all(covered[schedule.meets] == 1)
    assert sum(tile.turns for tile in cut) == schedule.meets.sum() * turns * repetitions


def test_a_pairing_without_randomness_is_played_once():
    (tile,) = tiles(schedule_of(["grudger"], turns=10**8, repetitions=20))
    assert tile.repetitions == range(20)


def test_learners_share_their_experts_matches_alone():
    learners = [named(kind, kind, experts=["tft", "grudger"]) for kind in ("sea", "hedge", "exp4")]
    schedule = schedule_of(learners, opponents=["random", "always-defect"])
    assert schedule.meets.sum() == 3 * 2 + 2 * 2
