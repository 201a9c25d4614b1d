from itertools import product
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from app import limits
from app.engine.games import SeatView
from app.engine.strategies.tabular import Lottery, StateTable, Tabular, lottery
from app.errors import InvalidError, at
from app.fields import Choice, Model, Name


class AutomatonState(Model):
    play: Choice
    next: Annotated[dict[str, Choice], Field(min_length=1)]
    """By outcome (`"own,opponent"`), by the opponent's action, or `"*"`. The most specific wins."""


class Automaton(Tabular):
    """Plays its state's mixed action, then moves to a state drawn by the outcome.

    Example 4.1 of de Farias and Megiddo, "How to Combine Expert (or Novice) Advice when Actions
    Impact the Environment" (2003).
    """

    kind: Literal["automaton"] = "automaton"
    start: Choice
    states: Annotated[
        dict[Name, AutomatonState], Field(min_length=1, max_length=limits.STATES.most)
    ]

    @model_validator(mode="after")
    def _targets_exist(self) -> Self:
        self._check_target(self.start, "start")
        for name, state in self.states.items():
            for key, target in state.next.items():
                self._check_target(target, "states", name, "next", key)
        return self

    def _check_target(self, target: Choice, *place: str) -> None:
        for name in [target] if isinstance(target, str) else target:
            if name not in self.states:
                raise InvalidError(f"there is no state {name!r}", *place)

    def own_view(self) -> SeatView:
        """A seat with the actions that it names, and one more of the opponent's for any `*`."""
        keys = dict.fromkeys(key for state in self.states.values() for key in state.next)
        named = [key.rpartition(",") for key in keys if key != "*"]
        plays = (state.play for state in self.states.values())
        mine = [name for play in plays for name in ([play] if isinstance(play, str) else play)]
        mine += [own for own, comma, _ in named if comma]
        theirs = [other for _, _, other in named]
        # Were a state without one, the games that it fits would have no further action.
        is_open = all("*" in state.next for state in self.states.values())
        return SeatView.of_actions(mine, theirs + ["other"] * is_open)

    def check_alone(self) -> None:
        # Any game that fits has at least the actions that are named here.
        self.state_table(self.own_view())

    def state_table(self, view: SeatView) -> StateTable:
        keys = {key for state in self.states.values() for key in state.next} - {"*"}
        sees_own, sees_theirs = any("," in key for key in keys), bool(keys)
        mine = view.actions if sees_own else ["*"]
        theirs = view.their_actions if sees_theirs else ["*"]
        limits.TRANSITIONS.check(len(self.states) * len(mine) * len(theirs), "states")
        outcomes = [(f"{own},{other}", other) for own, other in product(mine, theirs)]
        unknown = keys.difference(*outcomes)
        index = {name: position for position, name in enumerate(self.states)}.__getitem__

        plays, moves = [], []
        for name, state in self.states.items():
            with at("states", name, "play"):
                plays.append(lottery(state.play, view.action))
            with at("states", name, "next"):
                for key in sorted(unknown & state.next.keys()):
                    _refuse_key(key, view)
                targets = {key: lottery(target, index) for key, target in state.next.items()}
                moves.append([_most_specific(targets, *outcome) for outcome in outcomes])
        return StateTable(lottery(self.start, index), plays, moves, sees_own, sees_theirs)


def _refuse_key(key: str, view: SeatView) -> None:
    own, comma, theirs = key.rpartition(",")
    with at(key):
        if comma:
            view.action(own)
        view.their_action(theirs)


def _most_specific(targets: dict[str, Lottery], outcome: str, theirs: str) -> Lottery:
    for key in (outcome, theirs, "*"):
        if key in targets:
            return targets[key]
    missing = f"opponent's {theirs!r}" if outcome.startswith("*,") else f"outcome {outcome!r}"
    raise InvalidError(f"there is no transition for the {missing}: add one, or a '*'")
