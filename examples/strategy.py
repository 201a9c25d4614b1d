"""Tit-for-tat that forgives, but less readily the more it has been crossed."""

import random


def strategy(mine, theirs, memory, game):
    if not theirs or theirs[-1] == "C":
        return "C"
    memory["defections"] = memory.get("defections", 0) + 1
    trust = 1 - memory["defections"] / len(theirs)
    return "C" if random.random() < trust / 3 else "D"
