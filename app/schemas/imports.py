"""What is read from files."""

from typing import Annotated, Any

from pydantic import Field

from app.fields import Answer, Model, Name
from app.formats.csv_cells import DecimalMark
from app.formats.csv_table import Delimiter
from app.formats.decoding import Encoding


class CsvOptions(Model):
    """One that is left out is worked out from the file."""

    name: Name = "costs"
    """For the opponent."""
    delimiter: Delimiter | None = None
    decimal: DecimalMark | None = None
    header: bool | None = None
    labels: Annotated[list[int] | None, Field(max_length=1000)] = None
    """The numbers, from 1, of the columns that hold no costs, or 0 for none."""
    skip_lines: int = 0
    encoding: Encoding | None = None


class Imported(Answer):
    notes: list[str]
    """Whatever was renamed, skipped or assumed."""


class ImportedGame(Imported):
    game: dict[str, Any]
    """A definition, for a tournament's `game`."""


class ImportedNetwork(ImportedGame):
    costs: list[float]
    """Each edge's free-flow time. The game has them too, as its `lengths`."""


class ImportedCosts(ImportedGame):
    opponent: dict[str, Any]
    """A name and a `cost_table` definition, for a tournament's `opponents`."""


class ImportedStrategy(Imported):
    definition: dict[str, Any]
    """An automaton."""
