"""Small cost games, and plain answers to check the engine's against."""

import numpy as np

from app.reports.hindsight import hindsight
from tests.playing import Duel

DIAMOND = {
    "kind": "shortest_path",
    "edges": [["s", "a"], ["a", "t"], ["s", "b"], ["b", "t"], ["a", "b"], ["b", "a"], ["s", "t"]],
    "source": "s",
    "target": "t",
}
LINEAR = {
    "kind": "linear",
    "decisions": {"left": [1, 0, 1], "right": [0, 1, 1], "both": [2, 1, -1]},
}
LEADERS = [
    {"kind": "follow_the_leader"},
    {"kind": "lazy_leader"},
    *(
        {"kind": "perturbed_leader", "perturbation": perturbation, "refresh": refresh}
        for perturbation in ("exponential", "uniform")
        for refresh in (False, True)
    ),
]


def label(definition):
    return "-".join(
        str(value) for value in definition.values() if not isinstance(value, list | dict)
    )


def experts(count, **fields):
    return {"kind": "expert_costs", "actions": [f"e{n + 1}" for n in range(count)], **fields}


def table(costs):
    return {"kind": "cost_table", "costs": np.asarray(costs, float).tolist()}


def looked_back(duel):
    return hindsight(duel.schedule, 0, 1, duel.costs)


def paid(duel, repetition=0):
    return duel.stretch(repetition).tracks["costs"]


def revealed(opponent, game, turns, **conditions):
    """The costs of an opponent that does not react, as turns by experts."""
    duels = (
        Duel({"kind": "constant", "play": action}, opponent, game, turns=turns, **conditions)
        for action in game["actions"]
    )
    return np.array([paid(duel) for duel in duels]).T


def random_graph(generator, nodes, edges):
    """With cycles, parallel edges, self-loops and terminals. The target may be out of reach."""
    ends = [
        *generator.integers(nodes, size=(edges, 2)).astype(str).tolist(),
        ["0", "0"],
        ["1", "1"],
    ]
    touched = sorted({node for edge in ends for node in edge})
    terminals = [node for node in touched if generator.random() < 0.15]
    return DIAMOND | {"edges": ends, "source": "0", "target": "1", "terminals": terminals}


def all_paths(game):
    def onward(node, visited):
        if node == game["target"]:
            yield []
        elif node == game["source"] or node not in game.get("terminals", ()):
            for index, (tail, head) in enumerate(game["edges"]):
                if tail == node and head not in visited:
                    yield from ([index, *rest] for rest in onward(head, visited | {head}))

    return list(onward(game["source"], {game["source"]}))
