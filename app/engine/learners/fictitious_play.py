from typing import Literal

from app.engine.definitions import Blueprint
from app.engine.games import SeatView
from app.engine.learners.follow_the_leader import FollowTheLeader
from app.engine.learners.learner import Learner
from app.engine.results import BoundInputs


class FictitiousPlay(Learner):
    """Plays a best response to the opponent's frequencies of play so far, the first on a tie.

    That response is the action with the best total, so this is the leader under its name in game
    theory. Brown, "Iterative Solution of Games by Fictitious Play" (1951).

    >>> from app.local import duel
    >>> duel({"kind": "fictitious_play"}, "always-defect", turns=10).score
    0.9
    """

    kind: Literal["fictitious_play"] = "fictitious_play"

    def blueprint(self, view: SeatView) -> Blueprint:
        return self._as_leader().blueprint(view)

    def regret_bound(self, view: SeatView, inputs: BoundInputs, oblivious: bool) -> float | None:
        return self._as_leader().regret_bound(view, inputs, oblivious)

    def _as_leader(self) -> FollowTheLeader:
        return FollowTheLeader.model_construct(experts=self.experts, k=self.k)
