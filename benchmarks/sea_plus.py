"""Mean policy regret of `sea_plus` beside SEA's, over games, experts, opponents and noise levels.

    python -m benchmarks.sea_plus [--automata FILE] [--seed N] [--repetitions N] [--turns N ...]

FILE holds Axelrod-Python's strategies as automata, by name, and is not shipped. It adds the first
8 of the 53 settings, whose opponents are its 41 flexible automata. Their experts are the six
classics, or are drawn from the 41. The positive part counts a negative regret against an opponent
as 0, at the last length.

The constants
-------------
Each phase goes to the candidate with the highest M + b / (S + 1), with ties drawn at random, so an
expert is tried again when its whole shortfall is less than its budget b. One not yet tried is
rated by what its advice would have earned. On turn t, with n experts:

- An expert has b = (0.11 h + 1.5 g) √(t / n), the planner has b = 0.42 h √t, and the candidate in
  play has three times its b.
- The headroom h is the game's best payoff less the best M, plus 8% of the range.
- The gain g is how far the mutual payoff of the expert's advice exceeds the best M, or 0. An
  action's mutual payoff is the most that it can give both sides at once, each as a share of its
  own range: 3 for C in the dilemma, and 4 for Stag. So a match opens with what is best for both.
- The planner looks back three outcomes in a 2 × 2 game, two in a 3 × 3 one and one in a larger
  square game, and discounts later turns by 0.975.

How they were chosen
--------------------
They were chosen on seed 0, so another seed holds out the drawn experts and the generated automata.
Settings with classic experts or built-in opponents differ between seeds only in their random play,
so they are not held out. The last 8, marked untuned, had no part in the choice. The ratio for
Chicken with classic experts is sensitive: nearby constants moved it between 0.17 and 0.34.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from app.catalogue.games import GAMES
from app.catalogue.strategies import strategies
from app.engine.games.matrix import Matrix
from app.engine.kernels.structs import Floats
from app.engine.planning.setup import Setup
from app.local import run

Definition = dict[str, Any]

CLASSIC_EXPERTS = "Cooperator Defector TitForTat WinStayLoseShift Alternator TitFor2Tats"
# These fix their behaviour on the opening moves, which rewards luck and not learning.
INFLEXIBLE = {"GradualKiller", "Handshake", "HardProber", "Prober", "Prober3"}

PLAIN = "always-cooperate always-defect"
MIXED = f"{PLAIN} tit-for-tat win-stay-lose-shift alternator tit-for-two-tats"
QUICK = (
    "tit-for-tat suspicious-tit-for-tat tit-for-two-tats two-tits-for-tat generous-tit-for-tat"
    " win-stay-lose-shift"
)
SLOW = (
    "discounted-majority go-by-majority-5 go-by-majority-10 go-by-majority-20 go-by-majority-40"
    " patient-forgiving"
)
# These open with D, so no opening move can spare a learner the long trial.
WARY = "hard-go-by-majority-5 hard-go-by-majority-10 hard-go-by-majority-20 hard-go-by-majority-40"
# No ratio is printed where SEA has next to no regret.
LEAST_DIVISOR = 0.02
DILEMMAS = {"Dilemma": "prisoners-dilemma", "Stag hunt": "stag-hunt", "Chicken": "chicken"}


def built_in(names: str) -> list[Definition]:
    return [strategies()[name].definition.model_dump(exclude_unset=True) for name in names.split()]


def roster(definitions: list[Definition], prefix: str) -> list[Definition]:
    return [{"name": f"{prefix}{at}", "definition": each} for at, each in enumerate(definitions)]


@dataclass(frozen=True)
class Setting:
    name: str
    game: Matrix
    experts: list[Definition]
    opponents: list[Definition]
    noise: float

    def payoffs(self, players: list[Definition], **conditions: int) -> Floats:
        """What each player earns in a turn against each opponent."""
        rosters = {"players": roster(players, "p"), "opponents": roster(self.opponents, "o")}
        setup = {"game": self.game, "noise": self.noise, "regret": False, **rosters, **conditions}
        return run(Setup.model_validate(setup), histories=False).means()[0]

    def policy_regret(self, kinds: list[str], **conditions: int) -> Floats:
        """Each kind's against each opponent, per turn."""
        learners = [{"kind": kind, "experts": roster(self.experts, "e")} for kind in kinds]
        payoffs = self.payoffs(learners + self.experts, **conditions)
        regret: Floats = payoffs[len(kinds) :].max(0) - payoffs[: len(kinds)]
        return regret


def variant(name: str, scale: float = 1, offset: float = 0) -> Matrix:
    """A built-in game, with its payoffs moved. Two actions are called C and D."""
    game = GAMES[name].definition
    actions = [["C", "D"]] * 2 if len(game.payoffs) == 2 else game.actions
    return Matrix(actions=actions, payoffs=(np.array(game.payoffs) * scale + offset).tolist())


def random_automaton(rng: np.random.Generator, actions: list[str], restart: float) -> Definition:
    """It has up to six states. With a chance to restart it forgets any history, so is flexible."""
    names = [str(state) for state in range(rng.integers(2 if restart else 1, 7))]

    def target() -> str | dict[str, float]:
        name = str(rng.choice(names))
        return {name: 1 - restart, "0": restart} if restart and name != "0" else name

    states = {
        name: {"play": str(rng.choice(actions)), "next": {seen: target() for seen in actions}}
        for name in names
    }
    return {"kind": "automaton", "start": "0", "states": states}


def random_recall(rng: np.random.Generator, actions: list[str]) -> Definition:
    """It answers the last outcome with a mixed action that rules nothing out, so is flexible."""
    outcomes = {",".join(outcome): "".join(outcome) for outcome in product(actions, repeat=2)}
    states = {}
    for name in outcomes.values():
        chances = 0.96 * rng.dirichlet([0.4] * len(actions)) + 0.04 / len(actions)
        states[name] = {"play": dict(zip(actions, chances.tolist(), strict=True)), "next": outcomes}
    return {"kind": "automaton", "start": next(iter(states)), "states": states}


def slow_to_trust(rng: np.random.Generator) -> Definition:
    """It cooperates more as its trust grows, by a step for each C. A D takes some or all away."""
    top, fall, steepness = int(rng.integers(2, 13)), int(rng.choice([1, 3, 12])), rng.uniform(1, 6)
    states = {}
    for trust in range(top + 1):
        chance = (trust / top) ** steepness
        moves = {"C": str(min(trust + 1, top)), "D": str(max(trust - fall, 0))}
        states[str(trust)] = {"play": {"C": chance, "D": 1 - chance}, "next": moves}
    return {"kind": "automaton", "start": str(rng.choice([0, top])), "states": states}


def slow_to_follow(rng: np.random.Generator) -> Definition:
    """It plays what it has seen most, with a memory that fades over 3 to 50 turns."""
    return {
        "kind": "discounted_frequency",
        "beta": 1 - 1 / rng.uniform(3, 50),
        "opening": [str(rng.choice(["C", "D"]))],
        "weights": {"C": {"C": 1}, "D": {"D": rng.uniform(0.7, 2)}},
    }


def untuned_settings(rng: np.random.Generator) -> Iterator[Setting]:
    """Pairings of game and opponents that had no part in choosing the constants."""
    risky = [[[9, 9], [0, 8]], [[8, 0], [7, 7]]]
    snowdrift = [[[3, 3], [1, 5]], [[5, 1], [0, 0]]]
    for title, game in (
        ("Stag hunt", variant("stag-hunt")),
        ("Stag hunt 9/0/8/7", Matrix(actions=[["C", "D"]] * 2, payoffs=risky)),
        ("Snowdrift 3/1/5/0", Matrix(actions=[["C", "D"]] * 2, payoffs=snowdrift)),
        ("Battle of the sexes", variant("battle-of-the-sexes")),
    ):
        for count, noise in ((0, 0.0), (3, 0.03)):
            experts = built_in(PLAIN) + [random_automaton(rng, ["C", "D"], 0) for _ in range(count)]
            opponents = [make(rng) for make in (slow_to_trust, slow_to_follow) for _ in range(10)]
            yield Setting(f"{title}, untuned slow opponents", game, experts, opponents, noise)


def generated_settings(rng: np.random.Generator) -> Iterator[Setting]:
    random_game = Matrix(actions=[list("ABCD")] * 2, payoffs=rng.normal(size=(4, 4, 2)).tolist())
    for name, game, count, noise in (
        ("Dilemma", variant("prisoners-dilemma"), 6, 0.0),
        ("Dilemma × 1,000 − 10⁶", variant("prisoners-dilemma", 1e3, -1e6), 4, 0.02),
        ("Chicken", variant("chicken"), 5, 0.0),
        ("Stag hunt", variant("stag-hunt"), 8, 0.05),
        ("Battle of the sexes", variant("battle-of-the-sexes"), 6, 0.01),
        ("Rock-paper-scissors", variant("rock-paper-scissors"), 6, 0.0),
        ("Shapley", variant("shapley"), 12, 0.02),
        ("Random 4 × 4", random_game, 8, 0.1),
    ):
        actions = game.actions[0]
        experts = [random_automaton(rng, actions, 0) for _ in range(count)]
        opponents = [random_automaton(rng, actions, 0.03) for _ in range(15)]
        opponents += [random_recall(rng, actions) for _ in range(15)]
        yield Setting(f"{name}, generated automata", game, experts, opponents, noise)

    dilemma = variant("prisoners-dilemma")
    for count, noise in ((0, 0.0), (4, 0.02)):
        experts = built_in(PLAIN) + [random_automaton(rng, ["C", "D"], 0) for _ in range(count)]
        opponents = [slow_to_trust(rng) for _ in range(20)]
        yield Setting("Dilemma, opponents slow to trust", dilemma, experts, opponents, noise)


def catalogue_settings() -> Iterator[Setting]:
    for (title, game), (pace, opponents), (experts, noise) in product(
        DILEMMAS.items(),
        (("quick", QUICK), ("slow", SLOW), ("wary", WARY)),
        ((PLAIN, 0.0), (PLAIN, 0.02), (MIXED, 0.02)),
    ):
        name = f"{title}, {pace} opponents"
        yield Setting(name, variant(game), built_in(experts), built_in(opponents), noise)


def axelrod_settings(rng: np.random.Generator, path: Path) -> Iterator[Setting]:
    automata = json.loads(path.read_text())
    flexible = [automaton for name, automaton in automata.items() if name not in INFLEXIBLE]
    classic = [automata[name] for name in CLASSIC_EXPERTS.split()]

    def drawn(count: int) -> list[Definition]:
        return [flexible[index] for index in rng.choice(len(flexible), count, replace=False)]

    for name, game, experts, noise in (
        ("Dilemma, classic experts", "prisoners-dilemma", classic, 0.02),
        ("Dilemma, drawn experts", "prisoners-dilemma", drawn(4), 0.05),
        ("Dilemma, drawn experts", "prisoners-dilemma", drawn(6), 0.02),
        ("Dilemma, drawn experts", "prisoners-dilemma", drawn(12), 0.01),
        ("Chicken, classic experts", "chicken", classic, 0.02),
        ("Chicken, drawn experts", "chicken", drawn(6), 0.05),
        ("Stag hunt, classic experts", "stag-hunt", classic, 0.02),
        ("Stag hunt, drawn experts", "stag-hunt", drawn(8), 0.02),
    ):
        yield Setting(name, variant(game), experts, flexible, noise)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--automata", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repetitions", type=int, default=40)
    parser.add_argument("--turns", type=int, nargs="+", default=[200, 10_000])
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    settings = [*generated_settings(rng), *catalogue_settings(), *untuned_settings(rng)]
    if options.automata:
        settings = [*axelrod_settings(rng, options.automata), *settings]

    columns = "".join(f" SEA, {turns:,} | `sea_plus` | Ratio |" for turns in options.turns)
    print(f"| Setting | Experts | Noise |{columns} Positive part |")
    print("|---" * (4 + 3 * len(options.turns)) + "|")
    for setting in settings:
        row = f"| {setting.name} | {len(setting.experts)} | {setting.noise:g} |"
        for turns in options.turns:
            regrets = setting.policy_regret(
                ["sea", "sea_plus"], turns=turns, repetitions=options.repetitions, seed=options.seed
            )
            sea, plus = regrets.mean(1)
            ratio = f"{plus / sea:.2f}" if sea >= LEAST_DIVISOR else ""
            row += f" {sea:.3f} | {plus:.3f} | {ratio} |"
        print(f"{row} {regrets[1].clip(0).mean():.3f} |", flush=True)


if __name__ == "__main__":
    main()
