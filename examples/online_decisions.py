"""Buchfuhrer's slides (2009) on Kalai and Vempala, "Efficient Algorithms for Online Decision
Problems", claim by claim. docs/reproducing-online-decisions.md sums up the results.

Start `arena serve`, or set ARENA_URL and ARENA_KEY, and run this file.

Unless a claim says otherwise, four experts have costs from 0 to 1, and figures are totals for a
match of 1,000 turns, as a mean over 1,000 repetitions. In the trap the experts take turns to cost
1, and the others cost 0. With one good expert, e3 costs 0 and the others cost 1.
"""

from collections.abc import Sequence
from itertools import accumulate
from math import log
from typing import Any

from tables import Table, report

from app.client import Client

EXPERTS = ["e1", "e2", "e3", "e4"]
FOUR_EXPERTS = {"kind": "expert_costs", "actions": EXPERTS, "cost_range": [0, 1]}
EDGES = ["sa", "sb", "ab", "ba", "at", "bt"]
DIAMOND = {"kind": "shortest_path", "edges": [*map(list, EDGES)], "source": "s", "target": "t"}
TURNS = 1000


def named(name: str, kind: str, **parameters: Any) -> dict[str, Any]:
    return {"name": name, "definition": {"kind": kind, **parameters}}


LEADER = named("follow the leader", "follow_the_leader")
PERTURBED = named("perturbed leader", "perturbed_leader")
TRAP = named("trap", "leader_trap")
ONE_GOOD = named("one good expert", "cost_table", costs=[[1, 1, 0, 1]] * TURNS)


def play(
    client: Client,
    players: Sequence[Any],
    opponent: Any,
    game: Any = FOUR_EXPERTS,
    repetitions: int = 1000,
) -> list[Any]:
    """Each player's item of `/regret`."""
    tournament = client.run(
        players, game=game, opponents=[opponent], turns=TURNS, repetitions=repetitions, seed=1
    )
    return list(tournament.regret())


def costs(item: Any) -> dict[str, Any]:
    """In total over a match."""
    paid, best = item["score"] * TURNS, item["best_decision_cost"] * TURNS
    return {"Player": item["learner"], "Cost": paid, "Best fixed cost": best}


def changes(item: Any) -> dict[str, Any]:
    return {"Leader changes": item["leader_changes"]}


def worked_table(client: Client) -> Table:
    """Slides 38 to 48: follow the leader pays 2.5 where the best expert pays 1.8.

    Each row is a turn's costs, in one match of five turns.
    """
    rows = [
        [0.2, 0.5, 1.0, 0.5],
        [0.7, 0.2, 0.3, 0.1],
        [0.3, 0.6, 0.8, 1.0],
        [0.1, 0.6, 0.4, 0.0],
        [0.5, 0.2, 0.3, 0.4],
    ]
    tournament = client.run(
        [LEADER], game=FOUR_EXPERTS, opponents=[named("slides", "cost_table", costs=rows)],
        turns=len(rows), repetitions=1, seed=1,
    )  # fmt: skip
    history: Any = tournament.history(next(tournament.matches())["id"])
    paid = accumulate(history["payoffs"][0])
    totals = zip(*map(accumulate, zip(*rows, strict=True)), strict=True)
    return [
        dict(zip(EXPERTS, row, strict=True))
        | {"Guess": guess, "Paid so far": so_far, "Best total": min(total)}
        for row, guess, so_far, total in zip(rows, history["actions"][0], paid, totals, strict=True)
    ]


def random_choice(client: Client) -> Table:
    """Slides 21 to 25: a purely random choice never finds the good expert.

    A choice that ignores the past pays the experts' average, however good the best one is.
    """
    at_random = named("at random", "constant", play=dict.fromkeys(EXPERTS, 0.25))
    return [costs(item) for item in play(client, [at_random, LEADER, PERTURBED], ONE_GOOD)]


def leader_fails(client: Client) -> Table:
    """Slides 26 to 50: follow the leader can pay up to 1 more for each change of leader.

    In the trap, the leader changes on every turn.
    """
    return [costs(item) | changes(item) for item in play(client, [LEADER, PERTURBED], TRAP)]


def amount_of_randomness(client: Client) -> Table:
    """Slides 54 to 57: too little randomness fails on one sequence, and too much on another.

    A perturbation has size 1/ε, and each is played 300 times. A small one leaves the leader
    flapping, though it escapes part of the trap by reordering the ties. A large one hides the good
    expert.
    """
    epsilons = ["100", "10", "1", "0.1", "0.01", "0.001", "0.0001"]
    players = [named(e, "perturbed_leader", epsilon=float(e)) for e in epsilons]
    trap, one_good = (play(client, players, each, repetitions=300) for each in (TRAP, ONE_GOOD))
    return [
        {
            "ε": epsilon,
            "Regret, trap": first["external_regret"] * TURNS,
            "Regret, one good expert": second["external_regret"] * TURNS,
        }
        for epsilon, first, second in zip(epsilons, trap, one_good, strict=True)
    ]


def bounds(client: Client) -> Table:
    """Slides 58 to 76: the bounds on expected cost and on changes of leader.

    With n experts and one exponential perturbation each, E[changes of leader] ≤ ε E[cost], and (1 −
    ε) E[cost] ≤ best fixed cost + (1 + ln n)/ε. Slide 74 has the "1 +", and slide 75 drops it. In
    the trap a rare draw flaps for a whole match, so a sample can pass the bound on changes.
    """
    epsilons = [0.5, 0.1, 0.02]
    players = [named(f"ε = {e}", "perturbed_leader", epsilon=e) for e in epsilons]
    table = []
    for opponent in (TRAP, ONE_GOOD):
        for epsilon, item in zip(epsilons, play(client, players, opponent), strict=True):
            row = {"Costs": item["opponent"]} | costs(item)
            bound = (row["Best fixed cost"] + (1 + log(len(EXPERTS))) / epsilon) / (1 - epsilon)
            row |= {"Bound on cost": bound} | changes(item)
            table.append(row | {"Bound on changes": item["leader_changes_bound"]})
    return table


def refreshing(client: Client) -> Table:
    """Slides 77 to 81: a fresh perturbation on every turn has the same expected cost.

    Each plays the trap 3,000 times, with ε = 0.1. The claim needs costs that do not react, and the
    bound on changes of leader holds only for the single draw.
    """
    players = [
        named("drawn once", "perturbed_leader", epsilon=0.1),
        named("refreshed", "perturbed_leader", epsilon=0.1, refresh=True),
    ]
    return [costs(item) | changes(item) for item in play(client, players, TRAP, repetitions=3000)]


def shortest_path(client: Client) -> Table:
    """Slides 89 to 104: the same rule over the paths of a graph.

    The upper road is s → a → t and the lower s → b → t, and crossing between a and b costs 0.1. A
    jam alternates between the roads, and costs 1 on each of its two edges.
    """
    # The jam alternates between the upper and the lower road. The first row avoids ties.
    upper, lower = [1, 0, 0.1, 0.1, 1, 0], [0, 1, 0.1, 0.1, 0, 1]
    rows = [[0, 0.5, 0.1, 0.1, 0, 0.5], *[upper, lower] * (TURNS // 2)][:TURNS]
    jams = named("jams", "cost_table", costs=rows)
    return [
        costs(item)
        | changes(item)
        | {"Best path": " ".join(EDGES[e] for e in item["best_decision"])}
        for item in play(client, [LEADER, PERTURBED], jams, DIAMOND)
    ]


def lazy_leader(client: Client) -> Table:
    """Kalai and Vempala: the lazy leader pays the same for far fewer shortest-path searches.

    It rounds the totals to a random grid, and searches only when a rounded total moves. Both it and
    the uniform perturbed leader have ε = 0.02, and play the same graph against random costs.
    """
    players = [
        named("refreshed", "perturbed_leader", epsilon=0.02, perturbation="uniform", refresh=True),
        named("lazy", "lazy_leader", epsilon=0.02),
    ]
    traffic = named("traffic", "random_costs", base=[0.3, 0.6, 0.1, 0.1, 0.7, 0.3])
    return [
        costs(item) | {"Calls": item["oracle_calls"], "Bound on calls": item["oracle_calls_bound"]}
        for item in play(client, players, traffic, DIAMOND)
    ]


def congestion(client: Client) -> Table:
    """Where costs react to the player, external regret and policy regret part.

    An expert costs more the more it was lately used, so one that plays alone pays about 1 a turn.
    The figures are per turn, over 100 matches.
    """
    players = [LEADER, PERTURBED, named("hedge", "hedge"), named("sea", "sea")]
    return [
        {
            "Player": item["learner"],
            "Cost per turn": item["score"],
            "External regret": item["external_regret"],
            "Policy regret": item["policy_regret"],
        }
        for item in play(client, players, named("congestion", "congestion"), repetitions=100)
    ]


CLAIMS = [
    random_choice,
    leader_fails,
    worked_table,
    amount_of_randomness,
    bounds,
    refreshing,
    shortest_path,
    lazy_leader,
    congestion,
]

if __name__ == "__main__":
    report(CLAIMS, __doc__)
