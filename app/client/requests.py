"""The fields that requests may have. /docs on a server explains each field."""

# Written by scripts/generate.py.

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, NotRequired, TypedDict


class NewTournament(TypedDict):
    turns: NotRequired[int | None]
    repetitions: NotRequired[int]
    noise: NotRequired[float]
    prob_end: NotRequired[float | None]
    name: NotRequired[str | None]
    game: NotRequired[str | Mapping[str, Any]]
    opponents: NotRequired[Sequence[str | Mapping[str, Any]] | None]
    edges: NotRequired[Sequence[Sequence[str]] | None]
    failure_action: NotRequired[str | None]
    regret: NotRequired[bool]
    seed: NotRequired[int | None]
    public: NotRequired[bool]


class Terms(TypedDict):
    description: NotRequired[str]
    opens_at: NotRequired[datetime | str | None]
    closes_at: NotRequired[datetime | str | None]
    allowed_kinds: NotRequired[Sequence[str] | None]
    quota: NotRequired[int | None]
    work_limit: NotRequired[float | None]
    class_name: NotRequired[str | None]
    public: NotRequired[bool]
    show_names: NotRequired[bool]
    failure_action: NotRequired[str | None]
    joinable: NotRequired[bool]
    revealed: NotRequired[bool]


class CsvOptions(TypedDict):
    name: NotRequired[str]
    delimiter: NotRequired[Literal["\t", ";", "|", ",", " "] | None]
    decimal: NotRequired[Literal[".", ","] | None]
    header: NotRequired[bool | None]
    labels: NotRequired[Sequence[int] | None]
    skip_lines: NotRequired[int]
    encoding: NotRequired[Literal["utf-8", "utf-16", "cp1252"] | None]


class NewContest(Terms):
    turns: NotRequired[int | None]
    repetitions: NotRequired[int]
    noise: NotRequired[float]
    prob_end: NotRequired[float | None]
    game: NotRequired[str | Mapping[str, Any]]
    house: NotRequired[Sequence[str | Mapping[str, Any]]]
    seed: NotRequired[int | None]
