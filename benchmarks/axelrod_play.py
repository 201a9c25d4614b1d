"""Records how Axelrod-Python's strategies play, for check_catalogue.py. It needs only axelrod.

With no argument it lists each strategy's class and display name. Given class names, it prints for
each some histories from real matches, and how often a fresh player meant to cooperate on each turn.
"""

import json
import sys

import axelrod as axl

DETERMINISTIC_TURNS, RANDOM_TURNS, REPLAYS = 200, 50, 400
SPARRING = [
    axl.Cooperator(),
    axl.Defector(),
    axl.TitForTat(),
    axl.SuspiciousTitForTat(),
    axl.Alternator(),
    axl.Grudger(),
    axl.WinStayLoseShift(),
    axl.Bully(),
    axl.Prober(),
    axl.CyclerCCD(),
    axl.CyclerDDC(),
    axl.Fortress4(),
    *(axl.Random(chance) for chance in (0.1, 0.3, 0.5, 0.7, 0.9) for _ in range(3)),
]


def intentions(strategy, history, seed):
    player, opponent = strategy(), axl.Cooperator()
    player.set_seed(seed)
    for mine, theirs in history:
        yield player.strategy(opponent) == axl.Action.C
        player.update_history(mine, theirs)
        opponent.update_history(theirs, mine)


def record(strategy):
    if axl.Classifiers["stochastic"](strategy()):
        turns, replays = RANDOM_TURNS, REPLAYS
        settings = [(axl.Random(chance), 0.1) for chance in (0.15, 0.35, 0.5, 0.65, 0.85)]
    else:
        turns, replays = DETERMINISTIC_TURNS, 1
        settings = [(other, noise) for other in [*SPARRING, strategy()] for noise in (0, 0.05, 0.3)]
    matches = []
    for seed, (other, noise) in enumerate(settings):
        history = axl.Match((strategy(), other.clone()), turns, noise=noise, seed=seed).play()
        runs = [intentions(strategy, history, seed * replays + run) for run in range(replays)]
        matches.append(
            {
                "history": [f"{mine}{theirs}" for mine, theirs in history],
                "cooperations": [sum(turn) for turn in zip(*runs, strict=True)],
            }
        )
    return {"replays": replays, "matches": matches}


if __name__ == "__main__":
    if names := sys.argv[1:]:
        print(json.dumps({name: record(getattr(axl, name)) for name in names}))
    else:
        print(json.dumps({each.__name__: each.name for each in axl.all_strategies}))
