"""The `arena` command. A command's module is imported when it is run, so `--help` is instant."""

import io
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from app import __version__

# Each command's module and summary.
SECTIONS = {
    "Tournaments": {
        "run": ("run", "Play a tournament, from names or files."),
        "standings": ("results", "Show a tournament's standings."),
        "payoffs": ("insight", "Show what each player earned against each other."),
        "outcomes": ("insight", "Show cooperation rates, and how often each outcome occurred."),
        "evolution": ("insight", "Show replicator dynamics or fixation probabilities."),
        "regret": ("results", "Show each learner's regret."),
        "matches": ("matches", "List matches."),
        "match": ("matches", "Show a match's moves along time."),
        "publish": ("publishing", "Make a tournament, game, strategy or contest public."),
        "export": ("results", "Write results as CSV or JSON Lines, or a manifest."),
        "tournaments": ("tournaments", "List, show, wait for, cancel and delete tournaments."),
    },
    "Strategies and games": {
        "strategies": ("definitions", "Search, show, add and delete strategies."),
        "games": ("definitions", "Search, show, add and delete games."),
        "import": ("imports", "Read a CSV, TNTP, Gambit or Axelrod-Python file."),
        "analyse": ("analyses", "Work out long-run payoffs or a best response exactly."),
    },
    "Contests": {
        "join": ("entrants", "Get a key with a contest's join code."),
        "practise": ("entrants", "Try a strategy against a contest's house."),
        "submit": ("entrants", "Enter a strategy in a contest."),
        "leaderboard": ("entrants", "Show a contest's leaderboard."),
        "contests": ("contests", "Create, run and grade contests."),
        "keys": ("keys", "Make and revoke keys, singly or for a class."),
    },
    "The service": {
        "demo": ("demo", "Start the service, play an example, and keep serving."),
        "serve": ("service", "Run the API, the pages and a worker."),
        "worker": ("service", "Play tournaments beside other processes on one Postgres."),
        "prepare": ("service", "Compile the engine now, instead of at the first start."),
    },
}
COMMANDS = {name: entry for section in SECTIONS.values() for name, entry in section.items()}


class LazyGroup(TyperGroup):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # These stand in for the real ones when a misspelt name gets its suggestions.
        self.commands = {name: TyperCommand(name) for name in COMMANDS}

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        module, summary = COMMANDS[cmd_name]
        group = typer.main.get_group(import_module(f"app.cli.{module}").commands)
        command = group.commands[cmd_name]
        command.help = f"{summary}\n\n{command.help or ''}"
        return command

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, section in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(12), text) for name, (_, text) in section.items()])


def group() -> typer.Typer:
    """With plain help, since Rich's takes longer to import than all the rest."""
    return typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None)


def _version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


cli = group()


@cli.callback(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
def arena(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Tournaments between experts algorithms and repeated-game strategies.

    Try: arena run tit-for-tat grudger sea --noise 0.05
    """


def main() -> None:
    # The cores belong to the matches. OpenBLAS's own threads spin while they wait for a busy one,
    # which makes a sparse solve several times slower. It reads this as NumPy is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    typer.main.get_command(cli)(prog_name="arena")
