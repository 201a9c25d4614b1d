"""Reads definitions from other programs' files, and writes games for Gambit."""

from app.formats.axelrod import read_axelrod
from app.formats.cost_csv import read_cost_csv
from app.formats.nfg import read_nfg, write_nfg
from app.formats.tntp import read_tntp
from app.schemas.definitions import Stored
from app.schemas.imports import (
    CsvOptions,
    ImportedCosts,
    ImportedGame,
    ImportedNetwork,
    ImportedStrategy,
)


def from_nfg(data: bytes) -> ImportedGame:
    return ImportedGame(**read_nfg(data))


def from_tntp(data: bytes, source: str, target: str) -> ImportedNetwork:
    network = ImportedNetwork(**read_tntp(data, source, target))
    network.game["lengths"] = network.costs
    return network


def from_csv(data: bytes, options: CsvOptions) -> ImportedCosts:
    table = read_cost_csv(data, **options.model_dump(exclude={"name"}))
    table["opponent"] = {"name": options.name, "definition": table["opponent"]}
    return ImportedCosts(**table)


def from_axelrod(data: bytes) -> ImportedStrategy:
    return ImportedStrategy(**read_axelrod(data))


def to_nfg(game: Stored) -> str:
    assert game.definition is not None, "only a list leaves a definition out"
    return write_nfg(game.definition, game.name)
