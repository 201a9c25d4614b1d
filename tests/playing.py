"""Plays tournaments on the engine alone, with no server."""

from contextlib import closing
from functools import cached_property

import numpy as np
from pydantic import TypeAdapter

from app.catalogue import strategies as catalogue
from app.catalogue.games import GAMES
from app.engine.definitions.strategy import Reference
from app.engine.planning.kinds import Named
from app.engine.planning.resolve import Resolver
from app.engine.planning.schedule import Schedule
from app.engine.planning.setup import Setup
from app.engine.planning.tiling import Tile
from app.engine.playing.play import Play
from app.engine.playing.trace import trace
from app.engine.results.ledger import CostAccount, LearnerAccount
from app.engine.results.tape import cut


def named(name, kind, **fields):
    return {"name": name, "definition": {"kind": kind, **fields}}


class BuiltInNames:
    def find(self, name):
        found = catalogue.find(name)
        return found and (Named(name=found.name, definition=found.definition), self)

    def why_missing(self, name):
        return f"there is no strategy {name!r}"


def schedule_of(players, opponents=None, game="prisoners-dilemma", **conditions):
    def roster(references):
        references = TypeAdapter(list[Reference]).validate_python(references)
        return Resolver(BuiltInNames()).roster(references)

    game = GAMES[game].definition if isinstance(game, str) else game
    rosters = {"players": roster(players), "opponents": opponents and roster(opponents)}
    return Schedule(Setup(game=game, **rosters, **{"seed": 1, "repetitions": 1} | conditions))


class Duel:
    """One player in the row seat against one opponent. Each is a name, a definition or both."""

    def __init__(self, player, opponent, game="prisoners-dilemma", window=None, **conditions):
        players, opponents = (
            [
                {"name": name, "definition": given}
                if isinstance(given, dict) and "kind" in given
                else given
            ]
            for name, given in (("player", player), ("opponent", opponent))
        )
        self.schedule = schedule_of(players, opponents, game, regret=False, **conditions)
        tile = Tile(range(1), range(1, 2), range(len(self.schedule.lengths)))
        with closing(Play(self.schedule, tile)) as play:
            play.window = window or play.window
            self.chunks = list(play.chunks())
            self.scores = play.scores()
        self.totals = self.scores.totals[0]
        self.per_turn = self.totals / self.scores.lengths[:, None]

    def stretch(self, repetition=0):
        start = self.scores.tape_start(0, repetition)
        return cut(self.chunks, start, start + self.scores.lengths[repetition])

    def actions(self, side=0, repetition=0):
        names = self.schedule.layout.actions[side]
        return [names[action] for action in self.stretch(repetition).actions(side)]

    def moves(self, repetition=0):
        return tuple("".join(self.actions(side, repetition)) for side in (0, 1))

    @cached_property
    def books(self):
        return LearnerAccount.read(self.scores.account(0, 0))

    @cached_property
    def costs(self):
        return CostAccount.read(self.scores.account(0, 2))

    @property
    def external_regret(self):
        """The player's, over a whole match, as a mean of the repetitions."""
        sign = 1 if self.schedule.layout.is_cost_game else -1
        return (sign * self.totals[:, 0].sum() - self.books.best_loss) / len(self.totals)

    def trace(self, turns, repetition=0):
        return trace(self.schedule, 0, 1, repetition, np.array(turns))[0]
