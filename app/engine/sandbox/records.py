"""What goes into the sandbox and what comes out."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class GameView:
    """What one seat is told. `payoffs[mine][theirs]` is its own payoff."""

    actions: tuple[str, ...]
    their_actions: tuple[str, ...]
    payoffs: tuple[tuple[float, ...], ...]
    noise: float
    turns: int | None


@dataclass(frozen=True)
class WorkLimit:
    """A match may spend so much for each turn so far, and for `least_turns` from its start."""

    steps_a_turn: int
    least_turns: int


@dataclass(frozen=True)
class Failure:
    """Why a match could not go on at `turn` (from 0), with the end of the history before it."""

    turn: int
    cause: str
    line: int | None
    printed: str = ""
    mine: list[str] = field(default_factory=list)
    theirs: list[str] = field(default_factory=list)


class TooSlowError(Exception):
    """A program has spent more, over all its matches, than its caller would wait for."""


class TrapError(Exception):
    """The guest was stopped, and its instance cannot be used again."""


class OutOfStepsError(TrapError):
    pass


class NotBriefError(TrapError):
    """A call that kept the GIL has gone on for too long. It is no fault of the program's."""


class OverWorkLimitError(TrapError):
    pass


class TooManyTogetherError(TrapError):
    """At their rate, these matches would pass the work limit of one."""

    def __init__(self, parts: int) -> None:
        self.parts = parts


class OutOfMemoryError(TrapError):
    pass


class OutOfStackError(TrapError):
    pass


def storable(text: str, length: int) -> str:
    """Guest text, bounded, without the NULs and lone surrogates that databases refuse."""
    return text[:length].replace("\0", "\ufffd").encode(errors="replace").decode()
