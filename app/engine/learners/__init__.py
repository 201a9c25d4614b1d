"""Experts algorithms."""

from app.engine.learners.follow_the_leader import FollowTheLeader
from app.engine.learners.hedge import Hedge
from app.engine.learners.perturbed_leader import PerturbedLeader
from app.engine.learners.sea import Sea

KINDS = (
    Sea,
    Hedge,
    FollowTheLeader,
    PerturbedLeader,
)
