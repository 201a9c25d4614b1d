import numpy as np
import pytest
from pydantic import ValidationError
from scipy.sparse import csgraph

from app.engine.games.shortest_path import ShortestPath
from app.errors import InvalidError
from app.formats.tntp import read_tntp
from tests.cost_games import (
    DIAMOND,
    LEADERS,
    all_paths,
    label,
    looked_back,
    random_graph,
    table,
)
from tests.outside_data import outside
from tests.playing import Duel

FOLLOW = {"kind": "follow_the_leader"}


def scipy_distance(game, weights):
    size = 1 + max(int(node) for edge in game["edges"] for node in edge)
    matrix = np.full((size, size), np.inf)
    for (tail, head), weight in zip(game["edges"], weights, strict=True):
        if tail == game["source"] or tail not in game["terminals"]:
            matrix[int(tail), int(head)] = min(matrix[int(tail), int(head)], weight)
    return csgraph.dijkstra(csgraph.csgraph_from_dense(matrix, np.inf), indices=0)[1]


@pytest.mark.parametrize("seed", range(40))
def test_the_oracle_agrees_with_scipy_on_every_turn(seed):
    generator = np.random.default_rng(seed)
    nodes = int(generator.integers(2, 40))
    game = random_graph(generator, nodes, 3 * nodes)
    shape = (80, len(game["edges"]))
    costs = generator.integers(3, size=shape) if seed % 2 else generator.lognormal(0, 3, shape)
    costs = costs * (generator.random(shape[1]) < 0.7)
    if scipy_distance(game, costs[0]) == np.inf:
        with pytest.raises(ValidationError, match="'1' cannot be reached from '0'"):
            ShortestPath(**game)
        return
    duel, sums = Duel(FOLLOW, table(costs), game), costs.cumsum(0)
    for path, before in zip(duel.stretch().paths[1:], sums, strict=False):
        assert before[path].sum() == pytest.approx(scipy_distance(game, before), rel=1e-12)
    report, least = looked_back(duel), scipy_distance(game, sums[-1])
    assert report.best_decision_cost * 80 == pytest.approx(least, rel=1e-12)
    assert sums[-1][report.best_decision].sum() == pytest.approx(least, rel=1e-12)


def small_graphs(count):
    generator = np.random.default_rng(7)
    while count:
        game = random_graph(generator, 6, 18)
        if paths := all_paths(game):
            count -= 1
            yield game, paths, generator


@pytest.mark.parametrize("epsilon", [None, 1e-100, 0.1, 1e100])
@pytest.mark.parametrize("leader", LEADERS[1:], ids=label)
def test_every_setting_takes_real_paths_among_cycles_of_no_cost(leader, epsilon):
    for game, paths, generator in small_graphs(4):
        costs = generator.random((60, 20)) * (generator.random(20) < 0.5) * 1e18
        duel = Duel(leader | {"epsilon": epsilon}, table(costs), game)
        taken = duel.stretch().paths
        assert all(path in paths for path in taken)
        assert duel.totals[0, 0] == pytest.approx(sum(map(sum, map(np.take, costs, taken))))


def test_the_k_shortest_are_the_first_of_all_paths():
    for game, paths, generator in small_graphs(150):
        lengths = generator.integers(3, size=20)
        for given, weights in ((lengths.tolist(), lengths), (None, np.ones(20))):
            found = ShortestPath(**game, lengths=given).shortest(8)
            assert all(path in paths for path in found)
            assert len({tuple(path) for path in found}) == len(found)
            least = sorted(weights[path].sum() for path in paths)[:8]
            assert [weights[path].sum() for path in found] == least


def test_too_long_a_search_for_paths_is_refused():
    chain = [[str(node), str(node + 1)] for node in range(10_000)]
    game = ShortestPath(edges=chain, source="0", target="10000")
    with pytest.raises(InvalidError, match="k shortest paths"):
        game.shortest(8)
    assert game.best(np.ones(10_000)) == list(range(10_000))


def test_the_first_of_parallel_edges_wins_a_tie():
    game = DIAMOND | {"edges": [["s", "t"]] * 3}
    duel = Duel(FOLLOW, table([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]]), game)
    assert duel.stretch().paths == [[0], [1], [2], [0]]


@pytest.mark.parametrize(
    ("network", "target", "distance"),
    [("SiouxFalls", "20", 22), ("ChicagoSketch", "387", 54.72), ("Anaheim", "38", 12.943779842)],
)
def test_free_flow_on_road_networks(network, target, distance):
    found = read_tntp(outside(f"tntp/{network}_net.tntp").read_bytes(), "1", target)
    duel = Duel(FOLLOW, table([found["costs"]] * 2), found["game"])
    assert duel.stretch().tracks["costs"][1] == pytest.approx(distance, abs=1e-8)
    assert looked_back(duel).best_decision_cost == pytest.approx(distance, abs=1e-8)


@pytest.mark.parametrize("leader", LEADERS, ids=label)
def test_the_defaults_find_a_good_route_through_chicago(leader):
    found = read_tntp(outside("tntp/ChicagoSketch_net.tntp").read_bytes(), "1", "387")
    game = found["game"] | {"lengths": found["costs"]}
    duel = Duel(leader, {"kind": "random_costs"}, game, turns=3000)
    assert duel.per_turn[0, 0] < 1.005 * looked_back(duel).best_decision_cost


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"terminals": ["a", "z"]}, r"terminals\[1\]: no edge touches the node 'z'"),
        ({"lengths": [1, 2]}, "lengths: it has 2 costs, but the game has 7"),
        ({"lengths": [1, 1, -1, 1, 1, 1, 1]}, r"lengths\[2\]: an edge cannot have a negative"),
        ({"cost_range": [-1, 1]}, r"cost_range\[0\]: an edge cannot have a negative"),
        ({"source": "t", "target": "s"}, "'s' cannot be reached from 't'"),
    ],
)
def test_a_faulty_graph_is_refused(change, message):
    with pytest.raises(ValidationError, match=message):
        ShortestPath(**DIAMOND | change)


def test_nodes_may_be_numbers():
    game = {"kind": "shortest_path", "edges": [[0, 1], [1, "2"], [0, 2]], "source": 0, "target": 2}
    duel = Duel({"kind": "path", "nodes": [0, 1, 2]}, {"kind": "random_costs"}, game, turns=1)
    assert duel.stretch().paths == [[0, 1]]
