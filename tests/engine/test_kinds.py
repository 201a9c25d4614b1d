"""What holds for every kind of strategy. A new kind needs only its file in playthroughs/."""

import json
import os
import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from pydantic import ValidationError

from app.engine.planning.kinds import KINDS
from app.engine.planning.setup import ENGINE_VERSION
from app.errors import InvalidError
from app.local import named
from tests.playing import Duel

FOLDER = Path(__file__).with_name("playthroughs")


def matrix(rows, columns, scale=1):
    payoffs = [
        [[(i * 7 + j) % 5 * scale, (i - j) * scale] for j in range(len(columns))]
        for i in range(len(rows))
    ]
    return {"kind": "matrix", "actions": [list(rows), list(columns)], "payoffs": payoffs}


EDGES = [["s", "a"], ["a", "t"], ["s", "t"], ["a", "s"], ["a", "a"], ["s", "a"]]
GAMES = [
    *("prisoners-dilemma", "matching-pennies", "shapley", "stag-hunt"),
    *(matrix("C", "C"), matrix("CD", "CDE"), matrix("CDEFG", "D"), matrix("CD", "CD", 0)),
    *(matrix("CD", "CD", 1e17), matrix("DC", "CD", 1e-300)),
    {"kind": "expert_costs", "actions": ["C"]},
    {"kind": "expert_costs", "actions": ["C", "D", "E"], "cost_range": [-1e18, 1e18]},
    {"kind": "linear", "decisions": {"C": [1, 0, -2], "D": [0, 0, 0]}},
    {"kind": "shortest_path", "edges": EDGES, "source": "s", "target": "t"},
]
VALUES = [
    *(0, 1, 2, 3, 17, 10**9, -1, 0.5, 1e-100, 1e18, 1e100, True, False),
    *("C", "D", "*", "uniform", "exponential", {"C": 0.5, "D": 0.5}),
    *(
        [],
        [0],
        [2],
        [0, 1],
        [5, 1],
        [1, 0, 1e18],
        [0] * 6,
        [1, 0, 0.5, 1],
        ["C"],
        ["D", "C"],
        ["s", "t"],
    ),
]


def playthrough(kind):
    return json.loads((FOLDER / f"{kind}.json").read_text())


def example(kind):
    recorded = playthrough(kind)
    return recorded["opponent" if KINDS[kind].reveals_costs else "player"]


def written(duel):
    stretch, layout = duel.stretch(), duel.schedule.layout
    if layout.is_cost_game:
        choices = stretch.paths or duel.actions()
        return " ".join(
            f"{choice}:{cost:.4g}"
            for choice, cost in zip(choices, stretch.payoffs(layout, 0), strict=True)
        )
    return " ".join(map("".join, zip(duel.actions(0), duel.actions(1), strict=True)))


@pytest.mark.parametrize("kind", KINDS)
def test_it_plays_as_recorded(kind):
    """If play changes on purpose, raise ENGINE_VERSION and run with ARENA_TEST_RECORD=1."""
    recorded = playthrough(kind)
    assert example(kind)["kind"] == kind
    sides = recorded["player"], recorded["opponent"], recorded["game"]
    played = written(Duel(*sides, turns=recorded.get("turns", 40), noise=recorded.get("noise", 0)))
    if os.environ.get("ARENA_TEST_RECORD") and recorded.get("engine") != ENGINE_VERSION:
        recorded |= {"engine": ENGINE_VERSION, "played": played}
        lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in recorded.items())
        (FOLDER / f"{kind}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    assert played == recorded["played"]
    assert KINDS[kind].__doc__


def altered(kind, draws, depth=0):
    """The kind's example, with odd values in those fields that accept them."""
    definition = example(kind)
    fields = sorted(KINDS[kind].model_fields.keys() - {"kind", "experts"})
    for field in fields if draws.random() < 0.8 else ():
        for value in draws.sample(VALUES, 3):
            with suppress(ValidationError):
                KINDS[kind].model_validate(changed := definition | {field: value})
                definition = changed
    if "experts" in KINDS[kind].model_fields:
        kinds = draws.choices(list(KINDS), k=draws.randrange(3) * (depth < 2))
        experts = [named(str(n), **altered(each, draws, depth + 1)) for n, each in enumerate(kinds)]
        definition |= {"experts": experts or None}
    return definition


@pytest.mark.parametrize("kind", KINDS)
def test_any_definition_is_refused_or_plays_within_bounds(kind):
    """The tests run the kernels with bounds checks on."""
    draws, played = random.Random(kind), 0
    for game in [*GAMES, playthrough(kind)["game"]] * 6:
        has_costs = isinstance(game, dict) and game["kind"] != "matrix"
        sides = [altered(kind, draws), {"kind": "random_costs"} if has_costs else "random"]
        if KINDS[kind].reveals_costs:
            sides = [
                altered(draws.choice(["hedge", "lazy_leader", "perturbed_leader"]), draws, 2),
                sides[0],
            ]
        elif not has_costs and draws.random() < 0.5:
            sides.reverse()
        noise = 0 if has_costs else draws.choice([0, 0.1, 1])
        with suppress(InvalidError):
            duel = Duel(
                *sides, game, turns=draws.choice([1, 3, 50]), noise=noise, repetitions=2, window=37
            )
            assert np.isfinite(duel.totals).all(), (sides, game)
            played += 1
    assert played
