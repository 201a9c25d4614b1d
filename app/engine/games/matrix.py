"""Two-player games in normal form."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from app import limits
from app.engine.games.game import Game
from app.engine.games.view import COLUMN, ROW, Role
from app.engine.kernels.state import Board, Seat
from app.engine.kernels.structs import Floats
from app.fields import DISTINCT, ActionName, Number

Actions = Annotated[list[ActionName], Field(min_length=1, max_length=limits.ACTIONS.most), DISTINCT]
BothPayoffs = Annotated[list[Number], Field(min_length=2, max_length=2)]


def noise_matrix(actions: int, noise: float) -> Floats:
    """At `[intended, played]`, the chance that the one becomes the other."""
    if actions == 1:
        return np.ones((1, 1))
    return np.where(np.eye(actions, dtype=bool), 1 - noise, noise / (actions - 1))


class Matrix(Game):
    """Both players choose an action at once, and a table says what each earns."""

    kind: Literal["matrix"] = "matrix"
    actions: Annotated[list[Actions], Field(min_length=2, max_length=2)]
    """The row player's actions, then the column player's."""
    payoffs: list[list[BothPayoffs]]
    """At `[row action][column action]`, the row player's payoff and then the column player's."""

    @model_validator(mode="after")
    def _has_a_cell_per_outcome(self) -> Self:
        rows, columns = map(len, self.actions)
        if len(self.payoffs) != rows:
            raise ValueError(f"payoffs has {len(self.payoffs)} rows for {rows} row actions")
        for index, row in enumerate(self.payoffs):
            if len(row) != columns:
                raise ValueError(
                    f"payoffs[{index}] has {len(row)} cells for {columns} column actions"
                )
        return self

    def roles(self, noise: float = 0.0, turns: int | None = None) -> tuple[Role, Role]:
        def role(side: int, payoffs: Floats) -> Role:
            mine, theirs = tuple(self.actions[side]), tuple(self.actions[1 - side])
            losses = (-float(payoffs[..., 0].max()), -float(payoffs[..., 0].min()))
            return Role(self, side, mine, theirs, payoffs, losses, noise, turns)

        payoffs = np.array(self.payoffs, np.float64)
        row, column = role(ROW, payoffs), role(COLUMN, payoffs.transpose(1, 0, 2)[..., ::-1])
        return (row, row) if _alike(row, column) else (row, column)

    def board(self, noise: float) -> Board:
        row, column = (_seat(role) for role in self.roles(noise))
        counts, subtotals = np.zeros(len(row.losses), np.int64), np.zeros(column.actions)
        return Board(row=row, column=column, counts=counts, subtotals=subtotals)

    def nanoseconds(self) -> float:
        return 2


def _alike(row: Role, column: Role) -> bool:
    return row.actions == column.actions and np.array_equal(row.matrix(), column.matrix())


def _seat(role: Role) -> Seat:
    losses = -role.matrix()[..., 0]
    # Not a matrix product: BLAS rounds differently from one processor to the next.
    expected = np.einsum("ip,pt->it", noise_matrix(len(role.actions), role.noise), losses)
    return Seat(
        actions=len(role.actions),
        noise=role.noise if len(role.actions) > 1 else 0.0,
        losses=losses.T.flatten(),
        expected_losses=expected.T.flatten(),
        problem=np.empty(0, np.int64),
    )
