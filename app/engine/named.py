"""A strategy with its name: the form in which entrants and experts are given."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Tag

from app.engine.fields import Model, Name, text_or

if TYPE_CHECKING:
    from app.engine.kinds import Definition


class Named(Model):
    name: Name
    # Learners hold experts and are definitions themselves: `kinds` closes the circle.
    definition: "Definition"


Reference = Annotated[
    Annotated[Name, Tag("<name>")] | Annotated[Named, Tag("<other>")],
    text_or(dict | Named, "a strategy's name, or an object with a name and a definition"),
]
