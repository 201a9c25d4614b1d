from itertools import accumulate, product
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from app import limits
from app.engine.games import SeatView
from app.engine.strategies.choices import Choices, each_mixed, friendly_outcome, mixed
from app.engine.strategies.patterns import Recall
from app.engine.strategies.tabular import Lottery, StateTable, Tabular
from app.errors import InvalidError, at
from app.fields import WHOLE, Choice

Depth = Annotated[int, Field(ge=0, le=limits.TURNS.most), WHOLE]


class Lookup(Tabular):
    """Bounded recall: looks its action up by the last few actions of both sides.

    Before the match, each side is taken to have played its cooperative action, or else its first.
    Example 4.2 of de Farias and Megiddo, "How to Combine Expert (or Novice) Advice when Actions
    Impact the Environment" (2003).
    """

    kind: Literal["lookup"] = "lookup"
    own_depth: Depth = 0
    """How many of its own actions it recalls."""
    their_depth: Depth = 1
    """How many of the opponent's actions it recalls."""
    table: Annotated[dict[str, Choice], Field(max_length=limits.STATES.most)]
    """A key is its own actions and then the opponent's, each oldest first, joined by commas.
    `*` stands for any action, and the key with the fewest wins."""
    default: Choice | None = None
    """The reply to a history that no key covers."""
    opening: Choices = Field(default_factory=list)
    """What it plays on the first turns, before it uses the table."""

    @model_validator(mode="after")
    def _recalls_something_bounded(self) -> Self:
        depth = self.own_depth + self.their_depth
        deeper = "own_depth" if self.own_depth > self.their_depth else "their_depth"
        if depth == 0:
            raise InvalidError("it recalls nothing: use the kind 'opening' for that", deeper)
        if depth >= limits.STATES.most.bit_length():
            raise InvalidError(
                f"recalling {depth:,} actions takes 2^{depth} states or more, which is past the "
                f"limit of {limits.STATES.most:,} {limits.STATES.of}",
                deeper,
            )
        return self

    def state_table(self, view: SeatView) -> StateTable:
        own_past, their_past = friendly_outcome(view)
        mine = _Window(len(view.actions), self.own_depth, own_past)
        theirs = _Window(len(view.their_actions), self.their_depth, their_past)
        # A state is a pair of windows on one turn of the opening, or on any turn after it.
        stages = [*range(len(self.opening)), limits.TURNS.most]
        starts = [0, *accumulate(mine.count(turn) * theirs.count(turn) for turn in stages)]
        limits.STATES.check(starts[-1], "table")
        limits.TRANSITIONS.check(starts[-1] * mine.width * theirs.width, "table")

        opening = each_mixed(self.opening, view, "opening")
        with at("default"):
            default = None if self.default is None else mixed(self.default, view)
        with at("table"):
            recall = Recall(view, self.own_depth, self.their_depth)
            replies, chosen = recall.replies(self.table, default)

        plays: list[Lottery] = []
        moves: list[list[int]] = []
        for stage, turn in enumerate(stages):
            if stage < len(opening):
                plays += [opening[stage]] * (starts[stage + 1] - starts[stage])
            following = min(stage + 1, len(opening))
            then, stride = stages[following], theirs.count(stages[following])
            moves += [
                [starts[following] + own * stride + other for own, other in product(*targets)]
                for targets in product(mine.moves(turn, then), theirs.moves(turn, then))
            ]
        plays += [replies[number] for number in chosen.ravel().tolist()]
        start = 0 if opening else mine.blank * theirs.count(stages[0]) + theirs.blank
        return StateTable(start, plays, moves, self.own_depth > 0, self.their_depth > 0)


class _Window:
    """One side's recent actions, as the digits of a number. Early on it has fewer digits."""

    def __init__(self, actions: int, depth: int, past: int) -> None:
        self.width, self.depth = actions if depth else 1, depth
        self.blank = sum(past * int(actions**digit) for digit in range(depth))

    def count(self, turn: int) -> int:
        return int(self.width ** min(turn, self.depth))

    def moves(self, turn: int, then: int) -> list[list[int]]:
        """For each window on one turn and each action, the window on the next."""
        unplayed = self.blank - self.blank % self.count(turn)
        return [
            [
                ((unplayed + window) * self.width + action) % self.count(then)
                for action in range(self.width)
            ]
            for window in range(self.count(turn))
        ]
