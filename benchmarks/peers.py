"""Times another tool. Run by an interpreter that has it: a JSON job in, turns per second out."""

import json
import random
import sys
import time


def timed(turns, play):
    began = time.perf_counter()
    play()
    return turns / (time.perf_counter() - began)


def axelrod_tournament(players, noise, repetitions):
    import axelrod

    tournament = axelrod.Tournament(
        players, turns=200, repetitions=repetitions, noise=noise, seed=1
    )
    matches = len(players) * (len(players) + 1) // 2 * repetitions
    return timed(200 * matches, lambda: tournament.play(progress_bar=False))


def axelrod_named(names):
    import axelrod

    return axelrod_tournament([getattr(axelrod, name)() for name in names], 0.05, 2)


def axelrod_automata(automata, noise):
    import axelrod

    def player(automaton):
        states, action = automaton["states"], axelrod.Action.from_char
        rows = [
            (int(name), action(seen), int(target), action(states[target]["play"]))
            for name, state in states.items()
            for seen, target in state["next"].items()
        ]
        return axelrod.FSMPlayer(rows, initial_state=0, initial_action=action(states["0"]["play"]))

    return axelrod_tournament([player(automaton) for automaton in automata], noise, 1)


def axelrod_programs(rules):
    import axelrod
    from axelrod.action import Action

    class Counting(axelrod.Player):
        name, classifier = "Counting", axelrod.TitForTat.classifier | {"memory_depth": 99}

        def __init__(self, window, tolerance):
            super().__init__()
            self.window, self.tolerance = window, tolerance

        def strategy(self, opponent):
            recent = opponent.history[-self.window :]
            return Action.D if recent.count(Action.D) > self.tolerance else Action.C

    return axelrod_tournament([Counting(*rule) for rule in rules], 0.05, 1)


def egttools():
    import numpy as np
    from egttools.games import NormalFormGame
    from egttools.numerical.numerical_.behaviors.NormalForm import TwoActions

    # It plays each pair 10,000 times when either of the two is stochastic, as all of these are.
    strategies = [TwoActions.ImperfectTFT(0.05) for _ in range(5)]
    payoffs = np.array([[1.0, 5.0], [0.0, 3.0]])
    return timed(15 * 10_000 * 200, lambda: NormalFormGame(200, payoffs, strategies))


def river():
    from river import bandit

    policy, arms, rewards = bandit.Exp3(gamma=0.1, seed=1), list(range(8)), random.Random(1)

    def play():
        for _ in range(20_000):
            arm = policy.pull(arms)
            policy.update(arm, float(rewards.random() < 0.3 + arm / 20))

    return timed(20_000, play)


def scipy_paths(game, costs):
    import numpy as np
    from scipy import sparse
    from scipy.sparse import csgraph

    names, ends = np.unique(game["edges"], return_inverse=True)
    source, target = (int(np.searchsorted(names, game[end])) for end in ("source", "target"))
    graph = sparse.csr_array((np.arange(1.0, len(costs) + 1), tuple(ends.reshape(-1, 2).T)))
    base = np.array(costs)[graph.data.astype(int) - 1]
    sums, draws = np.zeros(len(base)), np.random.default_rng(1)

    def play():
        for turn in range(5000):
            graph.data[:] = sums + draws.random(len(base)) * (1 + turn) ** 0.5
            before = csgraph.dijkstra(graph, indices=source, return_predecessors=True)[1]
            node = target
            while node != source:
                node = before[node]
            sums[:] += base * (0.5 + draws.random(len(base)))

    return timed(5000, play)


if __name__ == "__main__":
    job = json.load(sys.stdin)
    print(globals()[job.pop("peer")](**job))
