from typing import Literal

from app.engine.blueprint import Blueprint
from app.engine.learners.follow_the_leader import FollowTheLeader
from app.engine.learners.learner import Learner
from app.engine.role import Role


class FictitiousPlay(Learner):
    """Plays a best response to the opponent's frequencies of play so far, the first on a tie.

    That response is the action with the best total, so this is the leader under its name in game
    theory. Brown, "Iterative Solution of Games by Fictitious Play" (1951).
    """

    kind: Literal["fictitious_play"] = "fictitious_play"

    def blueprint(self, role: Role) -> Blueprint:
        return FollowTheLeader.model_construct(experts=self.experts).blueprint(role)
