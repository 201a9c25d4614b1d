"""Stored and built-in strategies and games."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Group, RenderableType
from rich.text import Text
from typer import Argument, Option

from app.cli import files, group, options, terminal
from app.cli.session import Session, command
from app.client import Client
from app.client.answers import Stored
from app.client.resources import Definitions
from app.formats.outline import outline

commands = group()

Version = Annotated[int | None, Option(help="Left out, the latest.")]
Owner = Annotated[str | None, Option(help="An owner's id, where several use the name.")]


def definition(given: Mapping[str, Any]) -> RenderableType:
    if given["kind"] == "python":
        return Text(terminal.safe_lines(given["source"]))
    if given["kind"] != "matrix":
        return Text(terminal.safe_lines(outline(given, longest=None)))
    rows, columns = given["actions"]
    cells = [[f"{mine:g}, {theirs:g}" for mine, theirs in row] for row in given["payoffs"]]
    return terminal.table(
        ["", *columns], ([name, *row] for name, row in zip(rows, cells, strict=True))
    )


def _view(stored: Stored) -> RenderableType:
    return Group(terminal.facts(stored, "definition"), "", definition(stored["definition"] or {}))


def _commands(
    plural: str,
    shelf: Callable[[Client], Definitions],
    read: Callable[[files.Reader, Path], dict[str, Any]],
    *file_fields: str,
) -> typer.Typer:
    made = group()
    commands.add_typer(made, name=plural)

    @command(made, "list")
    @command(made)
    def search(
        session: Session,
        text: Annotated[str, Argument(help="In a name, an alias or a description.")] = "",
        limit: options.Limit = 0,
    ) -> None:
        """List those that mention the text, or all."""
        found = session.first(shelf(session.client).search(text), limit)
        session.show(found, lambda _: terminal.records(found, "name", "kind", "description"))

    @command(made)
    def show(session: Session, name: str, version: Version = None, owner: Owner = None) -> None:
        """Show one, with its definition."""
        session.show(shelf(session.client).get(name, version, owner=owner), _view)

    @command(made)
    def add(
        session: Session,
        file: Path,
        name: Annotated[str | None, Option(help="Left out, the file's.")] = None,
        description: Annotated[str | None, Option(help="Left out, the file's.")] = None,
        game: Annotated[
            str | None, Option(help="The game that it is made for.", hidden=plural == "games")
        ] = None,
        public: options.Public = None,
        new_version: Annotated[bool, Option("--new-version", help="Of one that exists.")] = False,
    ) -> None:
        """Store the one in a file. A new version keeps what is left out."""
        in_file = session.files.object(file) if files.has_suffix(file, ".json") else {}
        beside = file_fields if "definition" in in_file else ()
        found: dict[str, Any] = {field: in_file.get(field) for field in beside}
        found |= read(session.files, file) | options.given(
            name=name, description=description, game=session.files.game(game), public=public
        )
        with files.about(file):
            stored = shelf(session.client).add(
                str(found.pop("name")), **found, new_version=new_version
            )
        session.done(stored, f"Stored {stored['name']}, version {stored['version']}.")

    @command(made)
    def delete(session: Session, name: str, owner: Owner = None) -> None:
        """Delete every version of one. Past results stay."""
        shelf(session.client).delete(name, owner=owner)
        session.done({"deleted": name}, f"Deleted {name}.")

    return made


_commands(
    "strategies",
    lambda client: client.strategies,
    files.Reader.strategy_file,
    "description",
    "game",
)
games = _commands("games", lambda client: client.games, files.Reader.game_file, "description")


@command(games)
def nfg(
    session: Session,
    name: str,
    version: Version = None,
    owner: Owner = None,
    output: options.Output = None,
) -> None:
    """Write a matrix game for Gambit."""
    text = session.client.games.nfg(name, version, owner=owner)
    if session.as_json and not output:
        session.done({"nfg": text}, "")
    else:
        session.write([text.encode()], output)
