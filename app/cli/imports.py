"""Turns other programs' files into JSON that `arena run` and `add` read."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from app.cli import files, group, options
from app.cli.session import Session, command
from app.client.resources import Imports

commands, imports = group(), group()
commands.add_typer(imports, name="import")

Node = Annotated[str, Option(help="A node's number.")]


def _convert(
    session: Session,
    file: Path,
    output: Path | None,
    read: Callable[[Imports, bytes], Mapping[str, Any]],
) -> None:
    data = files.read(file)
    with files.about(file):
        imported = read(session.client.imports, data)
    for note in imported["notes"]:
        session.note(f"{file}: {note}")
    session.write([json.dumps(imported).encode(), b"\n"], output, notes=imported["notes"])


CSV_OPTIONS = {
    "name": Annotated[str | None, Option(help="For the opponent. Left out, the file's.")],
    "delimiter": Annotated[str | None, Option(help="One of , ; | tab space")],
    "decimal": Annotated[str | None, Option(help="The decimal mark: . or ,")],
    "header": Annotated[bool | None, Option(help="Whether the first row holds names.")],
    "labels": Annotated[
        list[int] | None, Option(help="A column without costs, from 1, or 0 for none. Repeatable.")
    ],
    "skip_lines": Annotated[int | None, Option(help="Lines above the table.")],
    "encoding": Annotated[str | None, Option(help="utf-8, utf-16 or cp1252.")],
}


@command(imports, more=CSV_OPTIONS)
def csv(session: Session, file: Path, output: options.Output = None, **given: Any) -> None:
    """A table of costs, as a game and its opponent."""
    given |= {
        "name": given["name"] or file.stem,
        "delimiter": options.delimiter(given["delimiter"]),
    }
    _convert(session, file, output, lambda imports, data: imports.csv(data, **given))


@command(imports)
def tntp(
    session: Session, file: Path, source: Node, target: Node, output: options.Output = None
) -> None:
    """A road network, as a shortest-path game."""
    _convert(session, file, output, lambda imports, data: imports.tntp(data, source, target))


@command(imports)
def nfg(session: Session, file: Path, output: options.Output = None) -> None:
    """A two-player game from Gambit."""
    _convert(session, file, output, Imports.nfg)


@command(imports)
def axelrod(session: Session, file: Path, output: options.Output = None) -> None:
    """An Axelrod-Python class's arguments, as a strategy."""
    _convert(session, file, output, Imports.axelrod)
