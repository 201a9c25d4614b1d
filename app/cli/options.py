"""Arguments and options that several commands have."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from app.cli import terminal
from app.cli.exits import Code, CommandError
from app.client import Client, TournamentHandle

LAST = "last"

TournamentId = Annotated[str, Argument(help="Its id, or `last` for your newest.")]
ContestName = Annotated[str, Argument(help="The contest's name.")]
Game = Annotated[str | None, Option(help="A name, or a .json or .nfg file.")]
Noise = Annotated[float | None, Option(help="The chance that an action is replaced by another.")]
FailureAction = Annotated[str | None, Option(help="What a program plays once it has failed.")]
Seed = Annotated[int | None, Option(help="Left out, it is drawn and reported.")]
Limit = Annotated[int, Option(min=0, help="Show at most so many, or with 0 all.")]
Wait = Annotated[bool, Option(help="Wait for the result.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]
Public = Annotated[bool | None, Option(help="Whether anyone may see it.")]
Output = Annotated[Path | None, Option("--output", "-o", help="The file to write.")]


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def tournament(client: Client, id: str) -> TournamentHandle:
    if id != LAST:
        return client.tournament(id)
    # An admin lists everyone's, and must not publish or delete another's by accident.
    for newest in client.tournaments(mine=client.has_key):
        return client.tournament(newest["id"])
    raise CommandError("you have no tournament yet: `arena run` plays one", Code.NOT_FOUND)


def delimiter(given: str | None) -> str | None:
    """Two of them are awkward to type."""
    return {"tab": "\t", "\\t": "\t", "space": " "}.get(given or "", given)


def confirm(question: str, yes: bool) -> None:
    if not yes and not sys.stdin.isatty():
        raise CommandError(f"{question} Give --yes to confirm.", Code.USAGE)
    if not yes:
        typer.confirm(terminal.safe(question), abort=True, err=True)
