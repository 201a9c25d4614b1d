"""Commands that run the service."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def serve(host: str = "127.0.0.1", port: int = 8000) -> None:
    """Migrate the database, then run the API, the pages and a worker."""
    from app.processes import Server
    from app.settings import Settings

    Server(Settings(), host, port).run()


@commands.command()
def worker(
    heartbeat_file: Annotated[
        Path | None, typer.Option(help="Touched every few seconds while the worker is healthy.")
    ] = None,
) -> None:
    """Play tournaments, beside any number of other processes on one Postgres."""
    from app.processes import work
    from app.settings import Settings

    work(Settings(), heartbeat_file)


@commands.command()
def prepare() -> None:
    """Compile the engine and the sandbox now, instead of at the first start."""
    from app.engine.readiness import warm_up

    warm_up()
