"""The kinds of game."""

from typing import Annotated

from pydantic import Field

from app.engine.games.cost_game import CostGame, cost_game
from app.engine.games.expert_costs import ExpertCosts
from app.engine.games.game import COLUMN, ROW, SEATS, Game, SeatName, SeatView, listing
from app.engine.games.linear import Linear
from app.engine.games.matrix import Matrix, noise_matrix
from app.engine.games.shortest_path import ShortestPath

GameDefinition = Annotated[
    Matrix | ExpertCosts | Linear | ShortestPath, Field(discriminator="kind")
]
