"""The headline ratios, each measured beside its peer."""

import json
from statistics import median

from app.local import named
from benchmarks.bench import show
from benchmarks.inputs import LEARNERS
from harness.servers import OUTSIDE_DATA

HEADER = ("Work", "Turns a second", "Peer", "Its turns a second", "Ratio")


def compare(work, ours, peer, theirs):
    show(
        work,
        f"{ours / 1e6:.3g} M",
        peer,
        f"{theirs / 1e6:.3g} M",
        f"{ours / theirs:,.1f}×",
    )


def run(bench):
    inputs = bench.inputs
    published = json.loads((OUTSIDE_DATA / "axelrod/automata.json").read_text())
    players = [{"name": name, "definition": given} for name, given in published.items()]
    ours = bench.rate(players, noise=0.05, repetitions=2000)
    work = "Axelrod-Python's 46 automata, noise 0.05, 2,000 repetitions"
    compare(work, ours, "EGTtools", bench.peer("egttools"))
    compare(work, ours, "Axelrod-Python", bench.peer("axelrod_named", names=list(published)))

    players = inputs.automata(1000)
    for noise in (0, 0.05):
        ours = bench.rate(players, noise=noise, repetitions=1)
        theirs = bench.peer(
            "axelrod_automata", automata=[p["definition"] for p in players[:60]], noise=noise
        )
        compare(f"1,000 automata, once, noise {noise}", ours, "Axelrod-Python", theirs)

    theirs, experts, opponents = bench.peer("river"), inputs.automata(8), inputs.automata(10)
    for kind in LEARNERS:
        learner = named(kind, kind, experts=experts)
        ours = bench.rate(
            [learner], opponents=opponents, noise=0.05, turns=10_000, repetitions=300, regret=False
        )
        compare(f"`{kind}`, 8 experts", ours, "River's Exp3", theirs)

    rules = inputs.counting_rules(60)
    theirs = bench.peer("axelrod_programs", rules=rules)
    for repetitions in (1, 10):
        runs = (inputs.programs(rules) for _ in range(3))
        ours = median(
            bench.rate(programs, 1, noise=0.05, repetitions=repetitions) for programs in runs
        )
        compare(
            f"60 sandboxed programs, repetitions: {repetitions}", ours, "Axelrod-Python", theirs
        )

    network = (OUTSIDE_DATA / "tntp/ChicagoSketch_net.tntp").read_bytes()
    chicago = bench.api.post("/v1/imports/tntp?source=1&target=387", content=network).json()
    theirs = bench.peer("scipy_paths", game=chicago["game"], costs=chicago["costs"])
    leader = named("leader", "perturbed_leader", refresh=True)
    traffic = named("traffic", "random_costs", base=chicago["costs"])
    for matches, turns in ((1, 100_000), (10, 20_000)):
        ours = bench.rate(
            [leader], opponents=[traffic], game=chicago["game"], turns=turns, repetitions=matches
        )
        compare(f"Chicago Sketch, {matches} × {turns:,} turns", ours, "NumPy and SciPy", theirs)
