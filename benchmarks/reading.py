"""Reading results, analysing and importing, on a small input and a large one."""

from app.local import named
from benchmarks.bench import duration, seconds, show

HEADER = ("Request", "Small", "Large")


def run(bench):
    api, inputs = bench.api, bench.inputs

    def row(name, requests):
        """The first time, so that nothing has been kept."""
        show(name, *(duration(seconds(request)) for request in requests))

    def get(path):
        def download():
            with api.stream("GET", path) as response:
                assert sum(map(len, response.raise_for_status().iter_raw()))

        return download

    def post(path, **body):
        return lambda: api.post(path, **body).raise_for_status()

    sizes = (20, 1000)
    crowds = [api.play(inputs.automata(size), noise=0.05, repetitions=2) for size in sizes]
    for name, route in {
        "standings, all": "standings?limit=1000",
        "matches, the last page of 100": "matches?start={last}",
        "matches of one player": "matches?player=automaton 7",
        "payoffs, all": "payoffs",
        "outcomes, a page": "outcomes",
        "replicator dynamics": "evolution/replicator",
        "fixation": "evolution/fixation",
        "`matches.csv`": "matches.csv",
        "`histories.jsonl`": "histories.jsonl",
        "manifest": "manifest",
    }.items():
        routes = (route.format(last=size * (size + 1) - 100) for size in sizes)
        row(
            f"20 or 1,000 entrants: {name}",
            [get(f"{p}/{r}") for p, r in zip(crowds, routes, strict=True)],
        )

    lengths, learner = (1000, 10**8), named("learner", "sea", experts=inputs.automata(2))
    duels = [
        api.play([learner], opponents=["random"], turns=turns, repetitions=1) for turns in lengths
    ]
    for name, route in {
        "up to 100,000 turns from the middle": "matches/1/history?limit=100000&start={middle}",
        "regret": "regret",
        "curves": "curves?player=learner&opponent=random",
        "trace": "matches/1/trace",
    }.items():
        routes = (route.format(middle=turns // 2) for turns in lengths)
        row(
            f"10³ or 10⁸ turns: {name}",
            [get(f"{p}/{r}") for p, r in zip(duels, routes, strict=True)],
        )

    game, pairs = {"game": "prisoners-dilemma"}, [inputs.automata(2, states) for states in (8, 300)]
    bodies = [game | {"player": one, "opponent": other, "noise": 0.05} for one, other in pairs]
    row("8 or 300 states: long run", [post("/v1/analyses/long-run", json=body) for body in bodies])
    bodies = [game | {"opponent": one, "turns": 10**6} for one, _ in pairs]
    row(
        "8 or 300 states: best response",
        [post("/v1/analyses/best-response", json=b) for b in bodies],
    )
    files = [inputs.cost_csv(rows, 100) for rows in (10, 10_000)]
    row("10³ or 10⁶ costs: CSV import", [post("/v1/imports/csv", content=file) for file in files])
