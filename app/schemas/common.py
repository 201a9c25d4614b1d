"""Shapes that every resource uses."""

from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar, get_type_hints

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, Tag, create_model

from app.engine.games import Game, GameDefinition
from app.engine.planning import Conditions
from app.fields import Answer, Model, Name, text_or

T = TypeVar("T")


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: Annotated[str | None, Field(description="The address of the next page.")]


class FieldProblem(Answer):
    field: str
    cause: str


class Problem(Answer):
    """RFC 9457."""

    model_config = ConfigDict(extra="allow")

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    errors: list[FieldProblem] = Field(default_factory=list)


def _without_nul(text: str) -> str:
    if "\x00" in text:
        raise ValueError("text cannot hold a NUL character")
    return text


def _fit_for_an_address(name: str) -> str:
    if not name.isprintable() or "/" in name or name in (".", "..") or name != name.strip():
        raise ValueError(
            "a stored name is part of an address: it is printable, has no '/' and no space at "
            "either end, and is not '.' or '..'"
        )
    return name


STORABLE = AfterValidator(_without_nul)
StoredName = Annotated[Name, AfterValidator(_fit_for_an_address)]
Description = Annotated[str, Field(max_length=10_000), STORABLE]

GameReference = Annotated[
    Annotated[Name, Tag("<name>")] | Annotated[GameDefinition, Tag("<other>")],
    text_or(dict | Game, "a game's name, or a definition"),
]


def example(**body: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [body]})


class Publication(Model):
    model_config = example(public=True)

    public: bool


if TYPE_CHECKING:

    class ShownConditions(Answer): ...

else:
    # In an answer they have no limits. What was stored before one existed had its default.
    _fields = {
        name: (get_type_hints(Conditions)[name], Field(default_factory=field.get_default))
        for name, field in Conditions.model_fields.items()
    }
    ShownConditions = create_model("ShownConditions", __base__=Answer, **_fields)
