"""The fields that requests may have. The server supplies each default."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, TypedDict

Definition = Mapping[str, Any]
Reference = str | Mapping[str, Any]
"""A stored name, or else a game's definition, or a strategy's `name` and `definition`."""

DEFAULT_GAME = "prisoners-dilemma"


class Conditions(TypedDict, total=False):
    turns: int | None
    repetitions: int
    noise: float
    prob_end: float | None
    failure_action: str | None
    seed: int | None


class TournamentSettings(Conditions, total=False):
    name: str | None
    game: Reference
    opponents: Sequence[Reference] | None
    edges: Sequence[Sequence[str]] | None
    regret: bool
    public: bool


class Terms(TypedDict, total=False):
    description: str
    opens_at: datetime | str | None
    closes_at: datetime | str | None
    allowed_kinds: Sequence[str] | None
    quota: int | None
    work_limit: float | None
    class_name: str | None
    public: bool
    show_names: bool
    failure_action: str | None
    joinable: bool
    revealed: bool


class ContestSettings(Conditions, Terms, total=False):
    game: Reference
    house: Sequence[Reference]


class CsvOptions(TypedDict, total=False):
    name: str | None
    delimiter: str | None
    decimal: str | None
    header: bool | None
    labels: list[int] | None
    skip_lines: int | None
    encoding: str | None
