"""The conditions of play. Requests, answers, forms and commands all take their fields from here."""

from typing import Annotated, Any

from pydantic import Field

from app import limits
from app.fields import WHOLE, Model, Probability, Turns

DEFAULT_TURNS = 200
# Any other condition that is in use is taken to bring chance into a match. If it does not, that
# costs time and changes no result.
WITHOUT_CHANCE = {"turns", "repetitions"}


class Conditions(Model):
    turns: Turns | None = None
    """Left out, it is 200, or the length of the cost tables. With `prob_end` it is a cap."""
    repetitions: Annotated[int, Field(ge=1, le=limits.REPETITIONS.most), WHOLE] = 10
    noise: Probability = 0.0
    """The chance that an action is replaced by another, chosen uniformly."""
    prob_end: Probability | None = None
    """The chance that a match ends after each turn. A repetition's matches share one length."""

    def conditions(self) -> dict[str, Any]:
        """Without the fields that a subclass adds."""
        return {name: getattr(self, name) for name in Conditions.model_fields}

    @property
    def involve_chance(self) -> bool:
        """Whether two matches between the same deterministic players can differ."""
        return any(
            (getattr(self, name) or None) != (field.default or None)
            for name, field in Conditions.model_fields.items()
            if name not in WITHOUT_CHANCE
        )

    @staticmethod
    def described() -> dict[str, dict[str, Any]]:
        """Each one's JSON schema, without the null that stands for leaving it out."""
        described: dict[str, dict[str, Any]] = Conditions.model_json_schema()["properties"]
        for schema in described.values():
            schema |= schema.pop("anyOf", [{}])[0]
        return described
