from contextlib import suppress

import numpy as np
import pytest
from pydantic import ValidationError

from app.catalogue.strategies import strategies
from app.engine.costs.path import Path
from app.engine.games.shortest_path import ShortestPath
from app.engine.learners.learner import Learner
from app.engine.planning.kinds import KINDS
from app.errors import InvalidError
from app.local import named
from tests.cost_games import DIAMOND, all_paths, experts, paid, table
from tests.playing import Duel

COSTS = table([2.0 ** np.arange(7)] * 300)
LEARNERS = [name for name, kind in KINDS.items() if issubclass(kind, Learner)]


@pytest.mark.parametrize("given", [{"edges": [0, 4, 3]}, {"nodes": ["s", "a", "b", "t"]}])
def test_a_path_pays_for_its_edges(given):
    duel = Duel({"kind": "path", **given}, COSTS, DIAMOND, turns=2)
    assert duel.stretch().paths == [[0, 4, 3]] * 2
    assert paid(duel).tolist() == [25, 25]


@pytest.mark.parametrize(
    ("given", "change", "message"),
    [
        ({"edges": [0, 7]}, {}, r"edges\[1\]: .* edges are 0 to 6"),
        ({"edges": [1]}, {}, r"edges\[0\]: .* leaves 'a', but the source is 's'"),
        ({"edges": [0, 3]}, {}, r"edges\[1\]: .* leaves 'b', but the path has reached 'a'"),
        ({"edges": [0]}, {}, "ends at 'a', but the target is 't'"),
        ({"edges": [0, 4, 5, 1]}, {}, "visits 'a' twice"),
        ({"nodes": ["s", "z"]}, {}, r"nodes\[1\]: .* no edge leads from 's' to 'z'"),
        (
            {"nodes": ["s", "a", "t"]},
            {"terminals": ["s", "a"]},
            r"nodes\[1\]: .* 'a' is a terminal",
        ),
        ({"nodes": ["s", "t"]}, {"edges": [["s", "t"]] * 7}, "7 edges lead from 's' to 't'"),
    ],
)
def test_what_is_no_path_is_refused(given, change, message):
    with pytest.raises(InvalidError, match=message):
        Duel({"kind": "path", **given}, COSTS, DIAMOND | change)


def test_a_path_needs_a_graph_and_one_description():
    with pytest.raises(InvalidError, match="belongs in a `shortest_path` game"):
        Duel({"kind": "path", "edges": [0]}, COSTS, experts(7))
    for given in ({}, {"edges": [6], "nodes": ["s", "t"]}):
        with pytest.raises(ValidationError, match="either `edges` or `nodes`"):
            Path(**given)


@pytest.mark.parametrize("kind", LEARNERS)
def test_every_learner_takes_named_paths_or_the_k_shortest(kind):
    routes = [named("dear", "path", edges=[6]), named("cheap", "path", nodes=["s", "a", "t"])]
    for given in ({"experts": routes}, {"k": 3}, {}):
        duel = Duel({"kind": kind, **given}, COSTS, DIAMOND, repetitions=5)
        assert all(path in all_paths(DIAMOND) for path in duel.stretch().paths)
        assert np.median(duel.per_turn[:, 0]) < 15
    game = DIAMOND | {"lengths": [1, 1, 2, 2, 9, 9, 3]}
    bench = Duel({"kind": kind, "k": 2}, COSTS, game).schedule.layout.benches[0][0]
    assert bench.names == ["path 1: edges 0 1", "path 2: edges 6"]


# What each kind needs beside its name, as lax as it comes. A new kind with needs must be added.
NEEDS = {
    "constant": [{"play": "*"}, {"play": ""}, {"play": {"*": 1}}],
    "cycle": [{"play": "*"}, {"play": ["*"]}],
    "opening": [{"play": ["*"]}, {"play": []}],
    "automaton": [{"start": "a", "states": {"a": {"play": "*", "next": {"*": "a"}}}}],
    "memory_one": [{"four_vector": [1, 0, 1, 0]}, {"replies": {"*": "*"}, "start": "*"}],
    "lookup": [{"table": {"*": "*"}}, {"table": {}}],
    "python": [{"source": "def strategy(*_): return 0"}],
    "cost_table": [{"costs": [[0] * 7]}],
}


@pytest.mark.parametrize("kind", sorted(set(KINDS) - {"path", *LEARNERS}))
def test_no_kind_that_returns_an_index_is_built_for_a_graph(kind):
    """A kernel would take the index for an address."""
    view, tried = ShortestPath(**DIAMOND).views()[0], []
    for fields in NEEDS.get(kind, [{}]):
        with suppress(ValidationError):
            tried.append(KINDS[kind](**fields))
    tried += [known.definition for known in strategies().values() if known.definition.kind == kind]
    assert tried
    for definition in tried:
        with pytest.raises(InvalidError):
            definition.build(view)
