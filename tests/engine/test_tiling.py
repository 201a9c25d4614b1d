import numpy as np
import pytest

from app.engine.planning.tiling import area, tiles
from app.local import named, run, setup
from tests.playing import schedule_of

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


@pytest.mark.parametrize(
    ("player", "conditions", "matches_played"),
    [("grudger", {}, 1), ("random", {}, 20), ("grudger", {"noise": 0.1}, 20)],
)
def test_only_a_pairing_without_randomness_is_played_once(player, conditions, matches_played):
    ((chunks, scores),) = run(setup([player], turns=50, repetitions=20, **conditions)).played
    turns, totals = sum(len(chunk.tracks["row_actions"]) for chunk in chunks), scores.totals
    assert turns == 50 * matches_played
    assert totals.shape == (1, 20, 2)
    assert np.all(totals == 150) == (matches_played == 1)


def test_a_pairing_that_is_played_once_is_never_split_by_repetitions():
    (tile,) = tiles(schedule_of(["grudger"], turns=10**8, repetitions=20))
    assert tile.repetitions == range(20)
    assert len(tiles(schedule_of(["random"], turns=10**8, repetitions=20))) == 20


def test_against_opponents_learners_share_their_experts_matches_alone():
    learners = [named(kind, kind, experts=["tft", "grudger"]) for kind in ("sea", "hedge", "exp4")]
    schedule = schedule_of(learners, opponents=["random", "always-defect"])
    assert schedule.meets.sum() == 3 * 2 + 2 * 2
