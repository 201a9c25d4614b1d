"""The `arena` command. Heavy modules are imported inside commands, so that `--help` is instant."""

import typer

from app.cli import service

cli = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
cli.add_typer(service.commands)


def main() -> None:
    cli(prog_name="arena")
