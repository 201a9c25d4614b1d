"""The building blocks of definitions, with the checks that they all share."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    GetCoreSchemaHandler,
    Tag,
    model_validator,
)

from app import limits
from app.pacing import pause

MOST_FIELDS = 100


def _stop_at_first_error(schema: Any) -> None:
    if isinstance(schema, dict) and schema.get("type") in ("list", "dict"):
        schema["fail_fast"] = True
    if isinstance(schema, dict | list | tuple):
        for part in schema.values() if isinstance(schema, dict) else schema:
            _stop_at_first_error(part)


class Model(BaseModel):
    """Finds only a few errors in any input: listing a million would take gigabytes."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> Any:
        schema = handler(source)
        _stop_at_first_error(schema)
        return schema

    @model_validator(mode="before")
    @classmethod
    def _has_few_fields(cls, given: Any) -> Any:
        pause()
        if isinstance(given, dict) and len(given) > MOST_FIELDS:
            raise ValueError(f"there are {len(given):,} fields, most of which do not exist")
        return given

    @property
    def fingerprint(self) -> str:
        """Equal only for equal models. A new field changes it, so it is never stored."""
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Without its cached properties, which were worked out from the fields as they were."""
        copy = super().model_copy(update=update, deep=deep)
        for cached in vars(copy).keys() - type(self).model_fields.keys():
            del vars(copy)[cached]
        return copy


class Answer(BaseModel):
    model_config = ConfigDict(
        use_attribute_docstrings=True, json_schema_serialization_defaults_required=True
    )


def _not_a_lookalike(value: Any) -> Any:
    if isinstance(value, bool | str):
        raise ValueError("Input should be a whole number")
    return value


def _fit_for_an_action(name: str) -> str:
    if "," in name or name == "*":
        raise ValueError(f"{name!r} cannot name an action: a name has no comma and is not '*'")
    return name


def repeated(names: Iterable[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


def _distinct(names: list[str]) -> list[str]:
    if (name := repeated(names)) is not None:
        raise ValueError(f"{name!r} is listed twice")
    return names


def _sums_to_one(chances: dict[str, float]) -> dict[str, float]:
    total = math.fsum(chances.values())
    if abs(total - 1) > 1e-6:
        raise ValueError(f"the probabilities sum to {total:.8g}, not 1")
    return chances


def text_or(structure: Any, expected: str) -> Discriminator:
    """Tells a name from the alternative by its JSON type, so that errors speak of one of them."""

    def branch(value: Any) -> str | None:
        if isinstance(value, str):
            return "<name>"
        return "<other>" if isinstance(value, structure) else None

    return Discriminator(
        branch, custom_error_type="wrong_shape", custom_error_message=f"Input should be {expected}"
    )


_FINITE = Field(strict=True, allow_inf_nan=False)
_LARGEST = float(limits.MAGNITUDE.most)

Number = Annotated[float, _FINITE, Field(ge=-_LARGEST, le=_LARGEST)]
Positive = Annotated[float, _FINITE, Field(ge=1e-100, le=1e100)]
Probability = Annotated[float, _FINITE, Field(ge=0, le=1)]
# Follows an integer's bounds: 1e6 is a whole number, but true and "1" are not.
WHOLE = BeforeValidator(_not_a_lookalike)
Turns = Annotated[int, Field(ge=1, le=limits.TURNS.most), WHOLE]

Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_LENGTH.most)]
NodeName = Annotated[Name, Field(coerce_numbers_to_str=True)]
ActionName = Annotated[Name, AfterValidator(_fit_for_an_action)]
DISTINCT = AfterValidator(_distinct)

Choice = Annotated[
    Annotated[Name, Tag("<name>")]
    | Annotated[dict[Name, Probability], AfterValidator(_sums_to_one), Tag("<other>")],
    text_or(dict, "a name, or an object of names and their probabilities"),
]
