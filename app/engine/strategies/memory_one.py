from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from app import limits
from app.engine.games import SeatView
from app.engine.strategies.choices import first_action, friendly_outcome
from app.engine.strategies.patterns import Recall
from app.engine.strategies.tabular import Lottery, StateTable, Tabular, chances
from app.errors import InvalidError, at
from app.fields import Choice, Probability


class MemoryOne(Tabular):
    """Replies to the last turn's outcome, and recalls nothing else.

    Nowak and Sigmund, "A Strategy of Win-Stay, Lose-Shift That Outperforms Tit-for-Tat in the
    Prisoner's Dilemma Game" (1993).
    """

    kind: Literal["memory_one"] = "memory_one"
    start: Choice | None = None
    """The first action. Left out, it is the cooperative one, or else the game's first."""
    four_vector: Annotated[list[Probability], Field(min_length=4, max_length=4)] | None = None
    """With two actions a side, the chance of C after CC, CD, DC and DD, its own action first.
    C is the cooperative action, or else the first."""
    replies: Annotated[dict[str, Choice], Field(max_length=limits.STATES.most)] | None = None
    """By outcome (`"own,opponent"`), by the opponent's action, or `"*"`. The most specific wins."""

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if (self.four_vector is None) == (self.replies is None):
            raise InvalidError("give either `four_vector` or `replies`")
        return self

    def state_table(self, view: SeatView) -> StateTable:
        if self.replies is None:
            with at("four_vector"):
                outcomes = four_outcomes(view)
            return four_vector_rules(view, self.start, outcomes, self.four_vector or ())
        view.matrix()
        table = {key if "," in key else f"*,{key}": reply for key, reply in self.replies.items()}
        if len(table) < len(self.replies):
            raise InvalidError("the keys 'X' and '*,X' mean the same: keep one", "replies")
        with at("replies"):
            replies, chosen = Recall(view, 1, 1).replies(table, None)
            sees_own = bool((chosen != chosen[0]).any())
            targets = chosen.ravel() if sees_own else chosen[0]
            limits.TRANSITIONS.check((len(replies) + 1) * len(targets))
        return _rules(view, self.start, replies, targets.tolist(), sees_own)


def four_outcomes(view: SeatView) -> list[tuple[int, int]]:
    """The outcomes CC, CD, DC and DD, by the indices of their actions."""
    mine, theirs = friendly_outcome(view)
    if (shape := view.matrix().shape[:2]) != (2, 2):
        raise InvalidError(f"it needs two actions a side, and this game is {shape[0]}×{shape[1]}")
    return [(own, other) for own in (mine, 1 - mine) for other in (theirs, 1 - theirs)]


def four_vector_rules(
    view: SeatView, start: Choice | None, outcomes: list[tuple[int, int]], vector: Sequence[float]
) -> StateTable:
    cooperate = outcomes[0][0]
    replies = [chances({cooperate: chance, 1 - cooperate: 1 - chance}) for chance in vector]
    distinct = [reply for index, reply in enumerate(replies) if reply not in replies[:index]]
    targets = [distinct.index(replies[outcomes.index(outcome)]) for outcome in sorted(outcomes)]
    return _rules(view, start, distinct, targets, sees_own=True)


def _rules(
    view: SeatView, start: Choice | None, replies: list[Lottery], targets: list[int], sees_own: bool
) -> StateTable:
    # A state is a reply, not a drawn action, so that the history tells an analysis the state.
    first = first_action(start, view)
    plays = replies if first in replies else [*replies, first]
    return StateTable(plays.index(first), plays, [targets] * len(plays), sees_own, sees_theirs=True)
