"""Experts algorithms."""

from app.engine.learners.ada_hedge import AdaHedge
from app.engine.learners.eee import Eee
from app.engine.learners.exp4 import Exp4
from app.engine.learners.fictitious_play import FictitiousPlay
from app.engine.learners.fixed_share import FixedShare
from app.engine.learners.follow_the_leader import FollowTheLeader
from app.engine.learners.hedge import Hedge
from app.engine.learners.lazy_leader import LazyLeader
from app.engine.learners.ml_poly import MlPoly
from app.engine.learners.perturbed_leader import PerturbedLeader
from app.engine.learners.regret_matching import RegretMatching
from app.engine.learners.sea import Sea
from app.engine.learners.sea_plus import SeaPlus

KINDS = (
    Sea,
    Eee,
    SeaPlus,
    Hedge,
    AdaHedge,
    FixedShare,
    MlPoly,
    Exp4,
    RegretMatching,
    FictitiousPlay,
    FollowTheLeader,
    PerturbedLeader,
    LazyLeader,
)
