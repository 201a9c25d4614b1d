"""Short cuts over `app.local`."""

from functools import cached_property
from unittest import mock

import numpy as np

from app.engine.planning.schedule import Schedule
from app.engine.playing import play
from app.engine.playing.trace import trace
from app.engine.results.ledger import CostAccount, LearnerAccount
from app.engine.results.scores import COSTS
from app.local import run, setup
from app.reports import matches
from app.reports.pairings import PairingResult


def schedule_of(*rosters, repetitions=1, **fields):
    return Schedule(setup(*rosters, repetitions=repetitions, **fields))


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
        conditions = {"regret": False, "repetitions": 1} | conditions
        with mock.patch.object(play, "WINDOW_TURNS", window or play.WINDOW_TURNS):
            self.results = run(setup(players, opponents, game, **conditions))
        self.schedule, self.pairing = self.results.schedule, PairingResult(self.results, 0, 1, 0)
        self.totals = np.concatenate([part.totals for part in self.pairing.parts])
        self.lengths = self.pairing.lengths
        self.per_turn = self.totals / self.lengths[:, None]

    def stretch(self, repetition=0):
        return matches.stretch(self.results, self.results.layout.match_id(0, 1, repetition))

    def actions(self, side=0, repetition=0):
        names = self.schedule.layout.actions[side]
        return [names[action] for action in self.stretch(repetition).actions(side)]

    def moves(self, repetition=0):
        return tuple("".join(self.actions(side, repetition)) for side in (0, 1))

    @cached_property
    def books(self):
        return LearnerAccount.read(self.pairing.accounts(0))

    @cached_property
    def costs(self):
        return CostAccount.read(self.pairing.accounts(COSTS))

    @property
    def external_regret(self):
        """The player's, over a whole match, as a mean of the repetitions."""
        sign = self.schedule.layout.sign
        return (sign * self.totals[:, 0].sum() - self.books.best_loss) / len(self.totals)

    def trace(self, turns, repetition=0):
        return trace(self.schedule, 0, 1, repetition, np.array(turns))[0]
