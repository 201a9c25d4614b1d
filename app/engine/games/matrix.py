"""Two-player games in normal form."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from app import limits
from app.engine.games.game import COLUMN, ROW, Game, SeatView
from app.engine.kernels import Floats, MatchState, Seat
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

    def views(self, noise: float = 0.0, turns: int | None = None) -> tuple[SeatView, SeatView]:
        def view(side: int, payoffs: Floats) -> SeatView:
            mine, theirs = tuple(self.actions[side]), tuple(self.actions[1 - side])
            losses = (-float(payoffs[..., 0].max()), -float(payoffs[..., 0].min()))
            return SeatView(self, side, mine, theirs, payoffs, losses, noise, turns)

        payoffs = np.array(self.payoffs, np.float64)
        row, column = view(ROW, payoffs), view(COLUMN, payoffs.transpose(1, 0, 2)[..., ::-1])
        return (row, row) if _alike(row, column) else (row, column)

    def match_state(self, noise: float) -> MatchState:
        row, column = (_seat(view) for view in self.views(noise))
        counts, subtotals = np.zeros(len(row.losses), np.int64), np.zeros(column.actions)
        return MatchState(row=row, column=column, counts=counts, subtotals=subtotals)

    def nanoseconds(self) -> float:
        return 2


def _alike(row: SeatView, column: SeatView) -> bool:
    return row.actions == column.actions and np.array_equal(row.matrix(), column.matrix())


def _seat(view: SeatView) -> Seat:
    losses = -view.matrix()[..., 0]
    # Not a matrix product: BLAS rounds differently from one processor to the next.
    expected = np.einsum("ip,pt->it", noise_matrix(len(view.actions), view.noise), losses)
    return Seat(
        actions=len(view.actions),
        noise=view.noise if len(view.actions) > 1 else 0.0,
        losses=losses.T.flatten(),
        expected_losses=expected.T.flatten(),
        referee=np.empty(0, np.int64),
    )
