"""Axelrod-Python's data shapes, as automata. The JSON uses that library's argument names."""

from collections.abc import Callable, Hashable
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import from_json

from app.errors import InvalidError
from app.formats import json_text
from app.formats.decoding import decode
from app.limits import STATES
from app.pacing import Holding

_OUTCOMES = ("C,C", "C,D", "D,C", "D,D")
_DEEPEST = STATES.most.bit_length() - 1
_CHANCES = {"C": 1.0, "D": 0.0}

State = TypeVar("State", bound=Hashable)
Automaton = dict[str, Any]


def _letters(value: object) -> object:
    # One letter past the longest list is enough to be refused.
    return list(value[: STATES.most + 1]) if isinstance(value, str) else value


def _chance(value: object) -> object:
    return _CHANCES.get(value, value) if isinstance(value, str) else value


Action = Literal["C", "D"]
Cooperation = Annotated[float, Field(ge=0, le=1, strict=True), BeforeValidator(_chance)]
Depth = Annotated[int, Field(ge=0, le=_DEEPEST, strict=True)]
Label = Annotated[int, Field(ge=-(2**63), lt=2**63, strict=True)]
Sequential = Field(max_length=STATES.most, fail_fast=True)


def read_axelrod(data: bytes) -> dict[str, Any]:
    """`{"definition", "notes"}` for the arguments of an FSMPlayer, MemoryOnePlayer or LookerUp."""
    with Holding(json_text.bytes_once_parsed(data)):
        return _read(*decode(data))


def _read(text: str, assumed: list[str]) -> dict[str, Any]:
    try:
        arguments = from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise InvalidError(f"this is not JSON: {error}") from None
    keys = [key for key in _SHAPES if isinstance(arguments, dict) and key in arguments]
    if len(keys) != 1:
        raise InvalidError(f"expected an object with exactly one of: {', '.join(_SHAPES)}")
    shape = _SHAPES[keys[0]]
    if unknown := next((key for key in arguments if key not in shape.model_fields), None):
        raise InvalidError(f"unknown field; use {', '.join(shape.model_fields)}", unknown[:40])
    try:
        definition, notes = shape.model_validate(arguments).convert()
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidError(first["msg"], *first["loc"]) from None
    return {"definition": definition, "notes": assumed + notes}


class _Shape(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _StateMachine(_Shape):
    """Rows of state, opponent's last action, next state and next action."""

    transitions: Annotated[list[tuple[Label, Action, Label, Action]], Sequential]
    initial_state: Label = 1
    initial_action: Action = "C"

    def convert(self) -> tuple[Automaton, list[str]]:
        table: dict[tuple[int, str], tuple[int, str]] = {}
        for row, (state, seen, target, action) in enumerate(self.transitions):
            if table.setdefault((state, seen), (target, action)) != (target, action):
                raise InvalidError(
                    f"state {state} already has a row for {seen}", "transitions", row
                )

        def follow(state: tuple[int, str], own: str, theirs: str) -> tuple[int, str]:
            if (state[0], theirs) not in table:
                raise InvalidError(f"state {state[0]} has no row for {theirs}", "transitions")
            return table[state[0], theirs]

        if all(state != self.initial_state for state, _ in table):
            raise InvalidError(f"no row starts in state {self.initial_state}", "initial_state")
        # Axelrod's machines act on a transition and ours in a state, so a state is both.
        automaton = _explore(
            (self.initial_state, str(self.initial_action)),
            name=lambda state: f"{state[0]}{state[1]}",
            cooperation=lambda state: _CHANCES[state[1]],
            follow=follow,
        )
        reached = {int(name[:-1]) for name in automaton["states"]}
        unused = len({state for state, _ in table} - reached)
        return automaton, [f"Left out states that are never reached: {unused}."] if unused else []


class _MemoryOne(_Shape):
    """The chance of cooperating after CC, CD, DC and DD, own action first."""

    four_vector: tuple[Cooperation, Cooperation, Cooperation, Cooperation]
    initial: Action = "C"

    def convert(self) -> tuple[Automaton, list[str]]:
        chances = dict(zip(("CC", "CD", "DC", "DD"), self.four_vector, strict=True))
        chances["start"] = _CHANCES[self.initial]
        return _explore("start", str, chances.__getitem__, lambda _, own, theirs: own + theirs), []


class _Plays(NamedTuple):
    self_plays: Depth
    op_plays: Depth
    op_openings: Depth


class _Recall(NamedTuple):
    """What a lookup table remembers. `turn` stops counting once the opening is over."""

    turn: int = 0
    own: str = ""
    theirs: str = ""
    openings: str = ""


class _Lookup(_Shape):
    """An action, or a Gambler's chance of cooperating, for each history in alphabetical order."""

    pattern: Annotated[list[Cooperation], Sequential, BeforeValidator(_letters)]
    parameters: _Plays
    initial_actions: Annotated[list[Action], Sequential, BeforeValidator(_letters)] | None = None

    def convert(self) -> tuple[Automaton, list[str]]:
        depths, opening_turns = self.parameters, max(self.parameters)
        if len(self.pattern) != 2 ** sum(depths):
            cause = f"these parameters need {2 ** sum(depths):,} entries, not {len(self.pattern):,}"
            raise InvalidError(cause, "pattern")
        given = "".join(self.initial_actions or ())
        opening = given[:opening_turns].ljust(opening_turns, "C")

        def name(state: _Recall) -> str:
            recalled = "/".join(part or "-" for part in state[1:])
            return recalled if state.turn == opening_turns else f"turn {state.turn + 1} {recalled}"

        def cooperation(state: _Recall) -> float:
            if state.turn < opening_turns:
                return _CHANCES[opening[state.turn]]
            history = state.own + state.theirs + state.openings
            return self.pattern[int("0" + history.replace("C", "0").replace("D", "1"), 2)]

        def follow(state: _Recall, own: str, theirs: str) -> _Recall:
            return _Recall(
                min(state.turn + 1, opening_turns),
                (state.own + own)[len(state.own) == depths.self_plays :],
                (state.theirs + theirs)[len(state.theirs) == depths.op_plays :],
                (state.openings + theirs)[: depths.op_openings],
            )

        notes = [] if given == opening else [f"The opening is {opening!r}, as in Axelrod."]
        return _explore(_Recall(), name, cooperation, follow), notes


_SHAPES: dict[str, type[_StateMachine | _MemoryOne | _Lookup]] = {
    "transitions": _StateMachine,
    "four_vector": _MemoryOne,
    "pattern": _Lookup,
}


def _explore(
    start: State,
    name: Callable[[State], str],
    cooperation: Callable[[State], float],
    follow: Callable[[State, str, str], State],
) -> Automaton:
    """The states that any history reaches: under noise, own actions can be either too."""
    names, found, states = {start: name(start)}, [start], {}
    for state in found:
        moves = {}
        for outcome in _OUTCOMES:
            target = follow(state, outcome[0], outcome[-1])
            if target not in names:
                names[target] = name(target)
                found.append(target)
            moves[outcome] = names[target]
        STATES.check(len(found))
        chance = cooperation(state)
        play = "C" if chance == 1 else "D" if chance == 0 else {"C": chance, "D": 1 - chance}
        states[names[state]] = {"play": play, "next": moves}
    return {"kind": "automaton", "start": names[start], "states": states}
