"""Games and strategies, generated afresh from a seed."""

import random

from app.local import named

LEARNERS = [
    *("sea", "eee", "sea_plus", "hedge", "ada_hedge", "fixed_share", "ml_poly", "exp4"),
    *("regret_matching", "follow_the_leader", "perturbed_leader", "lazy_leader"),
]
COUNTING = """
def strategy(mine, theirs, memory, game):
    recent = theirs[-{}:]
    return "D" if recent.count("D") > {} else "C"
"""
SLOW = """
def strategy(mine, theirs, memory, game):
    gain = sum(game.payoff(own, other) for own, other in zip(mine, theirs))
    return "C" if gain >= 2 * len(mine) else "D"
"""


class Inputs(random.Random):
    def automata(self, count, states=8, actions="CD"):
        def definition():
            # A ring through the states keeps every one of them reachable.
            def moves(state):
                targets = {action: str(self.randrange(states)) for action in actions[:3]}
                rest = {"*": "0"} if len(actions) > 3 else {}
                return rest | targets | {self.choice(actions): str((state + 1) % states)}

            table = {
                str(s): {"play": self.choice(actions), "next": moves(s)} for s in range(states)
            }
            return {"start": "0", "states": table}

        return [named(f"automaton {n}", "automaton", **definition()) for n in range(count)]

    def game(self, size):
        actions = [f"a{n}" for n in range(size)]
        rows = [[self.randrange(10) for _ in actions] for _ in actions]
        payoffs = [[[rows[i][j], rows[j][i]] for j in range(size)] for i in range(size)]
        return {"kind": "matrix", "actions": [actions, actions], "payoffs": payoffs}

    def counting_rules(self, count):
        return [(window := self.randint(1, 20), self.randrange(window)) for _ in range(count)]

    def programs(self, rules):
        """Each text is new, so that nothing has been compiled or tried before."""
        sources = (f"# {self.random()}{COUNTING.format(*rule)}" for rule in rules)
        return [named(f"program {n}", "python", source=text) for n, text in enumerate(sources)]

    def cost_csv(self, rows, columns):
        lines = [",".join(f"e{n}" for n in range(columns))]
        lines += [",".join(f"{self.random():.4f}" for _ in range(columns)) for _ in range(rows)]
        return "\n".join(lines).encode()

    def grid(self, side):
        steps = [
            ((x, y), (x + dx, y + 1 - dx))
            for x in range(side)
            for y in range(side)
            for dx in (0, 1)
        ]
        edges = [[str(a), str(b)] for a, b in steps if max(b) < side]
        ends = {"source": "(0, 0)", "target": str((side - 1, side - 1))}
        return {"kind": "shortest_path", "edges": edges + [edge[::-1] for edge in edges], **ends}
