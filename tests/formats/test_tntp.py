import pytest
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from app.errors import InvalidError
from app.formats.tntp import read_tntp
from tests.outside_data import outside

NETWORK = """<NUMBER OF LINKS> 4
<FIRST THRU NODE> 3
<END OF METADATA>
~ tail head capacity length time b ;
1 3 9 9 1.5 0.15 ;
3 2 9 9 0 0.15 ;
3 2 9 9 4 0.15;
2 4 9 9 2e0 0.15 ; ~ only from a zone
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\n\n"])
def test_links_keep_their_order_and_zones_become_terminals(ending):
    result = read_tntp(NETWORK.replace("\n", ending).encode("utf-8-sig"), "1", "2")
    assert result["game"] == {
        "kind": "shortest_path",
        "edges": [["1", "3"], ["3", "2"], ["3", "2"], ["2", "4"]],
        "source": "1",
        "target": "2",
        "terminals": ["1", "2"],
    }
    assert result["costs"] == [1.5, 0, 4, 2]


@pytest.mark.parametrize("time", ["inf", "Inf", "+INF", "Infinity", "1.#INF"])
def test_a_closed_link_is_left_out(time):
    links = f"1 4 9 inf {time} ;\n2 4 9 0 {time} ;\n1 3 9 3 3 ;\n3 4 9 4 4 ;"
    result = read_tntp(f"<NUMBER OF LINKS> 4\n<FIRST THRU NODE> 3\n{links}".encode(), "1", "4")
    assert (result["game"]["edges"], result["costs"]) == ([["1", "3"], ["3", "4"]], [3, 4])
    assert result["game"]["terminals"] == ["1"]
    assert "closed links, whose free-flow time is infinite: 1 to 4, 2 to 4." in result["notes"][0]


@pytest.mark.parametrize(
    ("text", "source", "target", "message"),
    [
        (NETWORK, "1", "4", "target: .* without passing through a node below FIRST THRU"),
        (NETWORK, "4", "1", "target: node 1 cannot be reached from node 4$"),
        (NETWORK, "9", "1", "source: no link touches node '9'"),
        (NETWORK, "1", "1", "must differ"),
        (NETWORK.replace("1.5", "-1.5"), "1", "2", "line 5: .* is negative"),
        (NETWORK.replace("1.5", "nan"), "1", "2", "line 5: .* not a number"),
        (NETWORK.replace("9 9 4", "9 4"), "1", "2", "line 7: this link has 5 fields"),
        (NETWORK.partition("2 4 9")[0], "1", "2", "line 7: .* ends after 3 links"),
        (NETWORK.partition("e0")[0], "1", "2", "line 8: this link has 5 fields"),
        (NETWORK.replace("> 4", "> 100001"), "1", "2", "limit of 100,000"),
        (NETWORK.replace("1.5", "-inf"), "1", "2", "line 5: .* not a number"),
        (NETWORK.replace("1.5", "inf"), "1", "2", "target: .* without a closed link"),
        ("1 2 9 9 inf ;", "1", "2", "target: .* without a closed link"),
        ("", "1", "2", "without any link"),
    ],
)
def test_refusals(text, source, target, message):
    with pytest.raises(InvalidError, match=message):
        read_tntp(text.encode(), source, target)


@pytest.mark.parametrize(
    ("name", "target", "links", "cost"),
    [
        ("SiouxFalls", 20, 76, 22),
        ("ChicagoSketch", 387, 2950, 54.72),
        ("Anaheim", 38, 914, 12.943779842),
    ],
)
def test_free_flow_paths_in_real_networks(name, target, links, cost):
    result = read_tntp(outside(f"tntp/{name}_net.tntp").read_bytes(), "1", str(target))
    edges, closed = result["game"]["edges"], set(result["game"].get("terminals", ())) - {"1"}
    usable = [
        (int(tail), int(head), time)
        for (tail, head), time in zip(edges, result["costs"], strict=True)
        if tail not in closed
    ]
    tails, heads, times = zip(*usable, strict=True)
    graph = sparse.csr_array((times, (tails, heads)), (1000, 1000))
    assert len(edges) == links
    assert dijkstra(graph, indices=1)[target] == pytest.approx(cost, abs=1e-8)
