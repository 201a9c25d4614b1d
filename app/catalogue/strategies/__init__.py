"""The built-in strategies: one TOML file per family, and one table per strategy."""

import tomllib
from functools import cache
from importlib.resources import files

from pydantic import Field

from app.catalogue.names import fold
from app.engine.planning import Definition
from app.fields import Model


class BuiltInStrategy(Model):
    name: str
    family: str
    description: str
    aliases: list[str] = Field(default_factory=list)
    citation: str
    game: str = "prisoners-dilemma"
    """The built-in game that it was made for."""
    definition: Definition


@cache
def strategies() -> dict[str, BuiltInStrategy]:
    """Every strategy by its name."""
    found = [
        BuiltInStrategy(name=name, family=file.name.removesuffix(".toml"), **fields)
        for file in files(__name__).iterdir()
        if file.name.endswith(".toml")
        for name, fields in tomllib.loads(file.read_text(encoding="utf-8")).items()
    ]
    return {strategy.name: strategy for strategy in sorted(found, key=lambda each: each.name)}


@cache
def names_by_fold() -> dict[str, str]:
    return {
        fold(alias): name
        for name, strategy in strategies().items()
        for alias in (name, *strategy.aliases)
    }


def find(name: str) -> BuiltInStrategy | None:
    """The strategy of this name or alias, whatever its case or spacing."""
    return strategies().get(names_by_fold().get(fold(name), ""))
