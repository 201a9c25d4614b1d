"""Tournaments of every shape, small and large, from the POST to the standings."""

from app.local import named
from benchmarks.bench import cpu_seconds, duration, show
from benchmarks.inputs import SLOW

HEADER = ("Shape", "Small", "Large", "Large: turns", "Large: CPU ns a turn")
CLASSICS = ["always-cooperate", "always-defect", "tit-for-tat", "alternator"]


def shapes(inputs):
    """For each, a function from a scale of 1 or 100 to a tournament."""
    few, rivals = inputs.automata(20), inputs.automata(4)

    def learner(kind, experts, work):
        players = [named(kind, kind, experts=experts)]
        return lambda n: {
            "players": players,
            "opponents": rivals,
            "turns": work * n,
            "regret": False,
        }

    def of_actions(size):
        game = inputs.game(size)
        players = inputs.automata(20, actions=game["actions"][0])
        return lambda n: {"players": players, "game": game, "repetitions": 20 * n}

    def against_costs(game, kind, work):
        sides = {"players": [named(kind, kind)], "opponents": [named("costs", "random_costs")]}
        return lambda n: {**sides, "game": game, "turns": work * n, "noise": 0}

    programs = inputs.programs(inputs.counting_rules(40))
    inner = [named(f"inner {n}", "hedge", experts=inputs.automata(4)) for n in range(4)]
    experts = {"kind": "expert_costs", "actions": [f"e{n}" for n in range(100)]}
    return {
        "Four classics": lambda n: {"players": CLASSICS, "noise": 0, "repetitions": 10 * n},
        "Many entrants, once, 10 turns": lambda n: {
            "players": inputs.automata(20 * n),
            "turns": 10,
            "repetitions": 1,
        },
        "One long match": lambda n: {
            "players": few[:1],
            "opponents": few[1:2],
            "turns": 10**6 * n,
            "repetitions": 1,
        },
        "`prob_end` 0.01": lambda n: {"players": few, "prob_end": 0.01, "repetitions": 50 * n},
        "3 actions": of_actions(3),
        "50 actions": of_actions(50),
        "Four automata of 100 or 10,000 states": lambda n: {
            "players": inputs.automata(4, states=100 * n),
            "turns": 10_000 * n,
        },
        "`hedge`, 2 experts": learner("hedge", inputs.automata(2), 5000),
        "`hedge`, 100 experts": learner("hedge", inputs.automata(100), 500),
        "`hedge`, 1,000 experts": learner("hedge", inputs.automata(1000), 50),
        "`sea_plus`, 1,000 experts": learner("sea_plus", inputs.automata(1000), 50),
        "`sea_plus` over four `hedge`": learner("sea_plus", inner, 1000),
        "`sea_plus`, 8 experts, regret on": lambda n: (
            learner("sea_plus", few[:8], 2000)(n) | {"regret": True}
        ),
        "Programs against automata": lambda n: {
            "players": programs[:10],
            "opponents": few,
            "repetitions": 1 + n // 3,
        },
        "8 programs as experts": learner("hedge", programs[:8], 20),
        "One slow program among 40": lambda n: {
            "players": [named("slow", "python", source=SLOW), *programs],
            "repetitions": 1 + n // 25,
        },
        "`hedge` on 100 expert costs": against_costs(experts, "hedge", 2000),
        "`lazy_leader` on a 30 × 30 grid": against_costs(inputs.grid(30), "lazy_leader", 200),
    }


def run(bench):
    for name, shape in shapes(bench.inputs).items():
        small, _ = bench.play(**{"noise": 0.05} | shape(1), times=3)
        tournament, before = {"noise": 0.05} | shape(100), cpu_seconds(bench.server)
        large, turns = bench.play(**tournament)
        used = cpu_seconds(bench.server) - before
        show(name, duration(small), duration(large), f"{turns:,}", f"{1e9 * used / turns:,.0f}")
