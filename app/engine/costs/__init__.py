"""The strategies of cost games: mostly opponents, which reveal a cost vector on each turn."""

from app.engine.costs.cost_table import CostTable

KINDS = (CostTable,)
