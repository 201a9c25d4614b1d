"""Shorthands for testing one strategy against a script."""

import numpy as np
from pydantic import TypeAdapter

from app.catalogue.games import GAMES
from app.engine.games.matrix import Matrix
from app.engine.planning.kinds import Definition
from tests.playing import Duel

_DEFINITION = TypeAdapter(Definition)


def replies(strategy, script, game="prisoners-dilemma", **conditions):
    """What a strategy plays from the row seat against these actions."""
    opponent = {"kind": "cycle", "play": list(script)}
    return Duel(strategy, opponent, game, turns=len(script), **conditions).moves()[0]


def game_of(mine, theirs=None):
    """The game of these payoffs, or else zero-sum, with rows a, b, … and columns A, B, …"""
    mine = np.array(mine, float)
    payoffs = np.stack([mine, -mine if theirs is None else np.array(theirs, float)], axis=-1)
    actions = [
        [chr(ord(first) + index) for index in range(count)]
        for first, count in zip("aA", mine.shape, strict=True)
    ]
    return Matrix(actions=actions, payoffs=payoffs.tolist())


def role_in(game, side=0):
    return (GAMES[game].definition if isinstance(game, str) else game).views()[side]


def definition(fields):
    return _DEFINITION.validate_python(fields)


def build(fields, game="prisoners-dilemma", side=0):
    return definition(fields).build(role_in(game, side))


def four_vector(fields, game="prisoners-dilemma"):
    """The chance of the first action after each outcome, read from the exact machine."""
    machine = definition(fields).machine(role_in(game))
    return (machine.moves @ machine.play)[:4, 0]
