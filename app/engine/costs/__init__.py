"""The strategies of cost games: mostly opponents, which reveal a cost vector on each turn."""

from app.engine.costs.congestion import Congestion
from app.engine.costs.cost_table import CostTable
from app.engine.costs.leader_trap import LeaderTrap
from app.engine.costs.path import Path
from app.engine.costs.random_costs import RandomCosts

KINDS = (
    CostTable,
    RandomCosts,
    LeaderTrap,
    Congestion,
    Path,
)
