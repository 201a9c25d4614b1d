"""De Farias and Megiddo (2003), "How to Combine Expert (or Novice) Advice when Actions Impact the
Environment", claim by claim. docs/reproducing-strategic-experts.md sums up the results.

Start `arena serve`, or set ARENA_URL and ARENA_KEY, and run this file.

Scores are per turn, in the Prisoner's Dilemma unless another game is named. M is an expert's mean
payoff when SEA followed it, N counts its phases, and μ is its long-run mean alone. The two experts
are `always-cooperate` and `always-defect`, and the third is `alternator`. The moody opponent
cooperates 95% of the time when calm. A D makes it defect, and each C calms it with chance 1/2.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from statistics import fmean, median
from typing import Any

from tables import Table, report

from app.client import Client, TournamentHandle

TWO_EXPERTS = ["always-cooperate", "always-defect"]
THREE_EXPERTS = [*TWO_EXPERTS, "alternator"]
REGRET_MINIMISERS = ["hedge", "ada_hedge", "ml_poly", "exp4", "regret_matching", "perturbed_leader"]
LENGTHS = [100, 3000, 100_000]


def named(name: str, kind: str, **parameters: Any) -> dict[str, Any]:
    return {"name": name, "definition": {"kind": kind, **parameters}}


def learners(kinds: Sequence[str], experts: Sequence[Any]) -> list[dict[str, Any]]:
    return [named(kind, kind, experts=experts) for kind in kinds]


MOODY = named(
    "moody",
    "automaton",
    start="calm",
    states={
        "calm": {"play": {"C": 0.95, "D": 0.05}, "next": {"C": "calm", "D": "cross"}},
        "cross": {"play": "D", "next": {"C": {"calm": 0.5, "cross": 0.5}, "D": "cross"}},
    },
)


def scores(tournament: TournamentHandle, player: str) -> list[float]:
    """The player's payoff per turn in each of its matches."""
    return [(match["totals"][0] or 0) / match["turns"] for match in tournament.matches(player)]


def trend(tournament: TournamentHandle, player: str) -> dict[int, float]:
    """The player's mean score after 100, 1,000, 10,000 and 100,000 turns of 100,000."""
    opponent = next(tournament.matches(player))["players"][1]
    curves = tournament.curves(player, opponent, points=6, spacing="log")
    return dict(zip(curves["turns"][2:], curves["mean"][2:], strict=True))


def last_figures(tournament: TournamentHandle) -> list[dict[str, list[Any]]]:
    """For each match, the M and N of each expert on the last turn."""
    traces = [tournament.trace(match["id"], points=2)["learners"] for match in tournament.matches()]
    return [{name: rows[-1] for name, rows in row["figures"].items()} for row, _ in traces if row]


def sea_against(
    client: Client, opponent: Any, turns: int, repetitions: int = 20
) -> TournamentHandle:
    return client.run(
        learners(["sea"], THREE_EXPERTS),
        opponents=[opponent], turns=turns, repetitions=repetitions, regret=False, seed=1,
    )  # fmt: skip


def long_run_means(client: Client, opponent: Any) -> list[float]:
    """The exact μ of each of the three experts."""
    return [client.long_run(expert, opponent)["payoffs"][0] for expert in THREE_EXPERTS]


def example_5_1(client: Client) -> Table:
    """Example 5.1: SEA learns to cooperate with tit-for-tat, and Hedge does not.

    Each learner has the two experts, and plays 1,000 matches. SEA's scores gather near 3 and 1.
    """
    kinds, table = ["sea", "sea_plus", "hedge"], []
    for turns in (200, 10_000):
        tournament = client.run(
            learners(kinds, TWO_EXPERTS),
            opponents=["tit-for-tat"], turns=turns, repetitions=1000, regret=False, seed=1,
        )  # fmt: skip
        for kind in kinds:
            earned = scores(tournament, kind)
            row = {"Learner": kind, "Turns": turns, "Mean": fmean(earned), "Median": median(earned)}
            table.append(row | {"Share below 2": fmean(score < 2 for score in earned)})
    return table


def regret_minimisers(client: Client) -> Table:
    """Introduction: regret minimisers lose the cooperation of an opponent that reacts.

    Each learner has the two experts, and plays 30 matches of 10,000 turns. Defecting is best
    against any recorded moves. `patient` gives up for ever after 20 defections in a row, so it is
    not flexible and Theorem 5.1 does not cover it. `patient-forgiving` gives up after 5, and 5
    cooperations win it back: there `sea_plus` beats both experts by mixing their advice.
    """
    tournament = client.run(
        learners([*REGRET_MINIMISERS, "sea", "sea_plus"], TWO_EXPERTS),
        opponents=["tit-for-tat", "patient", "patient-forgiving"],
        turns=10_000, repetitions=30, seed=1,
    )  # fmt: skip
    return [
        {
            "Opponent": item["opponent"],
            "Learner": item["learner"],
            "Score": item["score"],
            "External regret": item["external_regret"],
            "Policy regret": item["policy_regret"],
        }
        for item in sorted(tournament.regret(), key=lambda item: item["opponent"], reverse=True)
    ]


def theorem_3_1(client: Client) -> Table:
    """Theorem 3.1: against any opponent, SEA comes to earn the best M.

    SEA has the three experts, and plays 20 matches of each length. The gap is a match's best M on
    the last turn, less its score. Its mean is uneven, since a score takes time to catch up with an
    expert that was found late. The best M may be poor: `grudger` never forgives a trial.
    """
    table = []
    for opponent, turns in product(["tit-for-tat", "grudger"], [*LENGTHS, 1_000_000]):
        tournament = sea_against(client, opponent, turns)
        earned = scores(tournament, "sea")
        best = [max(figures["M"]) for figures in last_figures(tournament)]
        gaps = [m - score for m, score in zip(best, earned, strict=True)]
        row = {"Opponent": opponent, "Turns": turns, "Score": fmean(earned), "Best M": fmean(best)}
        table.append(row | {"Mean gap": fmean(gaps), "Median gap": median(gaps)})
    return table


def maximin_guarantee(client: Client) -> Table:
    """Section 3: with maximin or a regret minimiser as an expert, SEA secures the maximin value.

    SEA has `always-heads`, `always-tails` and the added expert. It plays 100 matches of Matching
    Pennies against `weighted-fictitious-play`, which exploits any steady choice. The mean lags the
    median, because in some matches the safe expert lost its first turns and was hardly tried again.
    """
    additions = {"nothing": [], "maximin": ["maximin"], "hedge": ["hedge"]}
    players = [
        named(name, "sea", experts=["always-heads", "always-tails", *added])
        for name, added in additions.items()
    ]
    tournament = client.run(
        players, game="matching-pennies", opponents=["weighted-fictitious-play"],
        turns=100_000, repetitions=100, regret=False, seed=1,
    )  # fmt: skip
    return [
        {"Added expert": name}
        | {f"{turns:,} turns": mean for turns, mean in trend(tournament, name).items()}
        | {"Final median": median(scores(tournament, name))}
        for name in additions
    ]


def inflexible_adversary(client: Client) -> Table:
    """Section 4: no learner matches the expert that knows the adversary's secret.

    The adversary plays Matching Pennies at random, unless the player opens with its secret: then it
    loses for ever. Each learner has the 8 openings of three turns as experts, and plays 50 matches
    of 500 turns against each of the 8 adversaries.
    """
    secrets = {"".join(secret): secret for secret in product("HT", repeat=3)}
    experts = [named(name, "opening", play=play, then="H") for name, play in secrets.items()]
    adversaries = [named(f"secret {n}", "secret_opening", secret=s) for n, s in secrets.items()]
    kinds = ["sea", "eee", "sea_plus", *REGRET_MINIMISERS]
    tournament = client.run(
        learners(kinds, experts), game="matching-pennies", opponents=adversaries,
        turns=500, repetitions=50, seed=1,
    )  # fmt: skip
    table = []
    for kind in kinds:
        items = list(tournament.regret(kind))
        score = fmean(item["score"] for item in items)
        regret = fmean(item["policy_regret"] or 0 for item in items)
        table.append({"Learner": kind, "Score": score, "Best expert alone": score + regret})
    return table


def example_4_1(client: Client) -> Table:
    """Example 4.1: an automaton is flexible if there is a single recurrent class.

    The figures are an expert's exact long-run mean after the worst and after the best history.
    """
    opponents: dict[str, Any] = {"moody": MOODY, "tit-for-tat": "tit-for-tat", "patient": "patient"}
    table = []
    for (name, opponent), expert in product(opponents.items(), [*TWO_EXPERTS, "tit-for-tat"]):
        chain = client.long_run(expert, opponent)
        row = {"Opponent": name, "Expert": expert, "Classes": chain["classes"]}
        means = {"Least mean": chain["least_mean"], "Greatest mean": chain["greatest_mean"]}
        table.append(row | means | {"Flexible": chain["flexible"]})
    return table


def example_4_2(client: Client) -> Table:
    """Example 4.2: an opponent that discounts the past forgets it.

    The opponent plays what the player has played most, discounted by β. The player spends 1,000
    turns on one action and then cooperates, and the figures are its mean over the turns that
    follow. With β = 1, the bad history counts for as long as it lasted.
    """
    past = 1000
    players = [named(f"all {a}", "opening", play=[a] * past, then="C") for a in "CD"]
    majority = {"C": {"C": 1}, "D": {"D": 1}}
    opponents = [
        named(f"β = {beta}", "discounted_frequency", beta=beta, weights=majority)
        for beta in (0.9, 0.99, 1)
    ]
    tournament = client.run(players, opponents=opponents, turns=2 * past, repetitions=1, seed=1)
    table = []
    for match in sorted(tournament.matches(), key=lambda match: match["players"][::-1]):
        payoffs: list[Any] = tournament.history(match["id"], start=past)["payoffs"][0]
        means = {f"Next {turns:,}": fmean(payoffs[:turns]) for turns in (10, 100, 1000)}
        table.append({"Opponent": match["players"][1], "History": match["players"][0], **means})
    return table


def lemma_5_1(client: Client) -> Table:
    """Lemma 5.1: against a flexible opponent, each M tends to the expert's long-run mean μ.

    The figures are the mean of |M − μ| where the expert's N was in the range, from 40 points in
    each of 100 matches of 20,000 turns against moody.
    """
    mus = long_run_means(client, MOODY)
    tournament = sea_against(client, MOODY, turns=20_000, repetitions=100)
    errors = defaultdict(list)
    for match in tournament.matches():
        trace: Any = tournament.trace(match["id"], points=40, spacing="log")["learners"][0]
        for ns, ms in zip(trace["figures"]["N"], trace["figures"]["M"], strict=True):
            for expert, n, m, mu in zip(THREE_EXPERTS, ns, ms, mus, strict=True):
                errors[expert, n].append(abs(m - mu))
    return [
        {"N": f"{low} to {high}"}
        | {e: fmean(x for n in range(low, high + 1) for x in errors[e, n]) for e in THREE_EXPERTS}
        for low, high in ((2, 3), (4, 9), (10, 29), (30, 99), (100, 199))
    ]


def theorem_5_1(client: Client) -> Table:
    """Theorem 5.1: against a flexible opponent, SEA's score tends to the best μ.

    Each learner has the three experts, and its score is the mean of 100 matches. `eee` explores
    more often than SEA.
    """
    kinds, table = ["sea", "eee", "sea_plus"], []
    for name, opponent in (("tit-for-tat", "tit-for-tat"), ("moody", MOODY)):
        best = max(long_run_means(client, opponent))
        tournament = client.run(
            learners(kinds, THREE_EXPERTS),
            opponents=[opponent], turns=100_000, repetitions=100, regret=False, seed=1,
        )  # fmt: skip
        trends = {kind: trend(tournament, kind) for kind in kinds}
        for turns in trends["sea"]:
            row = {"Opponent": name, "Turns": turns, "Best μ": best}
            table.append(row | {kind: trends[kind][turns] for kind in kinds})
    return table


def rare_exploration(client: Client) -> Table:
    """Why the limits are slow: an expert that is out of favour gets very few phases.

    Lemma 5.1 needs every N to grow. These are on the last turn, averaged over 20 matches against
    moody.
    """
    table = []
    for turns in LENGTHS:
        phases = [figures["N"] for figures in last_figures(sea_against(client, MOODY, turns))]
        most, least = fmean(map(max, phases)), fmean(map(min, phases))
        table.append({"Turns": turns, "Largest N": most, "Smallest N": least})
    return table


CLAIMS = [
    regret_minimisers,
    theorem_3_1,
    maximin_guarantee,
    inflexible_adversary,
    example_4_1,
    example_4_2,
    lemma_5_1,
    theorem_5_1,
    example_5_1,
    rare_exploration,
]

if __name__ == "__main__":
    report(CLAIMS, __doc__)
